"""Every command and its keys. The menus, the help sheet and the manual follow this table."""

from __future__ import annotations

import sys
from dataclasses import dataclass


@dataclass(frozen=True)
class Command:
    """Something that a menu offers, with its keys as Qt spells them."""

    name: str
    title: str
    keys: tuple[str, ...] = ()
    repeats: bool = False
    """Holding the key repeats it. Never true of a command that writes."""
    checkable: bool = False


def _command(name: str, title: str, *keys: str, repeats: bool = False) -> Command:
    return Command(name, title, keys, repeats)


NUMBERED = tuple(_command(f"accept_{n}", f"Accept proposal {n}", str(n)) for n in range(1, 10))

DECIDING = (
    _command("accept", "Accept the highlighted concept", "Return", "Enter"),
    _command("accept_answer", "Accept all the concepts marked “together”", "A"),
    _command("add", "Add the highlighted concept and stay", "+", "="),
    _command("match", "Say that the match is broad, close, narrow or related", "B"),
    _command("reject", "Reject the highlighted proposal", "X"),
    _command("no_concept", "No concept fits", "N"),
    _command("request_term", "Ask for a new term…", "Shift+N"),
    _command("not_an_entity", "Not an entity", "D"),
    _command("skip", "Skip", "S"),
    _command("flag", "Flag or unflag", "F"),
    _command("comment", "Comment…", "C"),
    _command("reopen", "Reopen the ticked mentions", "R"),
)
MOVING = (
    _command("next_choice", "Next proposal", "Down", repeats=True),
    _command("previous_choice", "Previous proposal", "Up", repeats=True),
    _command("next_group", "Next in the list on the left", "J", repeats=True),
    _command("previous_group", "Previous in the list on the left", "K", repeats=True),
    _command("page_down", "Scroll the text down", "PgDown", repeats=True),
    _command("page_up", "Scroll the text up", "PgUp", repeats=True),
    _command("refresh", "Show newer proposals", "U"),
)
CONTEXTS = (
    _command("next_context", "Next context", "Shift+Down", "L", repeats=True),
    _command("previous_context", "Previous context", "Shift+Up", "H", repeats=True),
    _command("tick", "Tick or untick this context", "Space"),
    _command("tick_only", "Tick only this context, or all again", "O"),
    _command("pick_columns", "Pick the columns of a sheet to show…", "Shift+T"),
)
LOOKING_UP = (
    _command("search", "Search the ontology", "/"),
    _command("parents", "Walk to the parents", "Left"),
    _command("children", "Walk to the children", "Right"),
    _command("show_in_tree", "Show the concept in the tree", "G"),
    _command("note", "Write a note on the concept…", "Shift+C"),
    _command("concept_page", "Open the concept’s web page", "Shift+G"),
    _command("back", "Back to the proposals", "Esc"),
)
MENTIONS = (
    _command("edit_span", "Edit the span", "E"),
    _command("retype", "Change the type…", "T"),
    _command("mark", "Mark a new mention", "M"),
    _command("organism", "Make this gene’s organism the paper’s, or stop", "Shift+O"),
    _command("repeat_fix", "Repeat the last correction everywhere", "Y"),
    _command("refresh_found", "Show newer found mentions", "Shift+U"),
)
WHO_DID_WHAT = (
    _command("mention_history", "Show or hide the mention’s history", "I"),
    _command("document_history", "Show or hide the document’s history", "Shift+I"),
)
REVIEW_KEYS = (*WHO_DID_WHAT, *DECIDING, *NUMBERED, *MOVING, *CONTEXTS, *LOOKING_UP, *MENTIONS)
"""These work in the lists and texts of the Documents and Review tabs, never while typing."""

READING = (
    _command("next_mention", "Next mention", "Tab", repeats=True),
    _command("previous_mention", "Previous mention", "Shift+Tab", repeats=True),
    _command("whole_project", "Decide repeats everywhere, or only here", "W"),
    _command("original", "Open the original", "P"),
)
SCREENING = (
    _command("include", "Include this paper and open the next", "Q"),
    _command("maybe", "Say maybe and open the next", ","),
    _command("exclude", "Exclude this paper and open the next", "Z"),
    _command("give_reason", "Screen with a reason…", "Shift+Z"),
    _command("unscreen", "Mark as unscreened", "Shift+Q"),
)
CHECKLIST = (
    _command("accept_ticked", "Accept the ticked rows in view", "Shift+Return", "Shift+Enter"),
    _command("tick_row", "Tick or untick this row of the checklist", "Shift+Space"),
    _command("next_row", "Next row of the checklist", "Shift+J", repeats=True),
    _command("previous_row", "Previous row of the checklist", "Shift+K", repeats=True),
    _command("quote", "Quote this sentence in the summary, or stop", "Shift+E"),
)
FINISHING = (
    _command("finish", "Finish this document and open the next", "V"),
    _command("unfinish", "Mark as unfinished", "Shift+V"),
    _command("remove_documents", "Remove from the project…", "Del"),
)
CITING = (
    _command("attach", "Attach the paper’s PDF or full text…"),
    _command("correct_citation", "Correct the paper’s title and ids…"),
)
TO_STATEMENTS = (_command("statements", "Judge the statements, or the concepts again", "Shift+S"),)
DOCUMENT_KEYS = (*READING, *CHECKLIST, *SCREENING, *TO_STATEMENTS, *FINISHING)
"""These work in the lists and the text of the Documents tab alone."""

JUDGING = (
    _command("accept_statement", "Accept the statement", "Return", "Enter"),
    _command("reject_statement", "Reject the statement", "X"),
    _command("negate", "Accept its negation", "N"),
    _command("change_relation", "Accept it with another relation", "T"),
    _command("flag_statement", "Flag or unflag it", "F"),
    _command("comment_statement", "Comment on it…", "C"),
    _command("reopen_statement", "Reopen it", "R"),
)
EVIDENCE = (
    _command("next_evidence", "Next sentence as evidence", "L", "Right"),
    _command("previous_evidence", "Previous sentence as evidence", "H", "Left"),
    _command("select_evidence", "Take the selected text as evidence", "E"),
)
AMONG_STATEMENTS = (
    _command("add_statement", "Add a statement by picking two mentions", "+", "="),
    _command("next_statement", "Next statement", "Down", repeats=True),
    _command("previous_statement", "Previous statement", "Up", repeats=True),
    _command("skip_statement", "Skip to the next open one", "S"),
    _command("newer_statements", "Show newer statements, best first", "U"),
    _command("leave_statements", "Go back to the concepts", "Esc"),
)
STATEMENT_KEYS = (*JUDGING, *EVIDENCE, *AMONG_STATEMENTS)
"""These take the place of the keys for mentions while a paper's statements are judged."""
ALL_STATEMENTS = (_command("all_statements", "List those of all papers…", "Ctrl+Shift+S"),)
STATEMENTS_MENU = "&Statements"
"""It is hidden until the project has a relation."""

TABLE_KEYS = (
    _command("accept_in_view", "Accept the open values in view", "Shift+Return", "Shift+Enter"),
    _command("next_field", "Next field", "Tab", repeats=True),
    _command("previous_field", "Previous field", "Shift+Tab", repeats=True),
    _command("select_down", "Select down to the next value", "Shift+J", repeats=True),
    _command("select_up", "Select up to the previous value", "Shift+K", repeats=True),
    _command("select_all", "Select all the listed values", "Ctrl+A"),
)
"""These work in the table of a sheet's values, and in the lists beside it."""
SHEETS = (
    _command("sheets", "List, export, replace or remove sheets…"),
    _command("import_mappings", "Import existing mappings…"),
    _command("check_ids", "Check the ids that came with the sheets…"),
    _command("toggle_table", "Show the values as a table, or everything as a queue", "Ctrl+T"),
)
SHEET_MENU = "Shee&t"
"""It is hidden until the project has a sheet."""
DOCUMENTS_MENU = "&Documents"
FOR_PAPERS = (
    "documents_tab",
    "other_tab",
    "document_history",
    "find_mentions",
    "doubtful_finds",
    "find_changes",
    "refresh_found",
    "relations",
    "organism",
    "toggle_table",
)
"""A project of sheets alone hides these commands, and the Documents menu."""

PROJECTS = (
    _command("new_project", "New project…", "Ctrl+N"),
    _command("open_project", "Open project…", "Ctrl+O"),
    _command("open_sample", "Open the sample project"),
)
FILES = (
    _command("import_documents", "Import documents…", "Ctrl+I"),
    _command("fetch_papers", "Fetch papers from PubMed…"),
    _command("export", "Export…", "Ctrl+E"),
    _command("save_report", "Save the report as HTML…"),
)
TEAM = (
    _command("split", "Share out the work…"),
    _command("merge", "Merge colleagues’ copies…"),
)
SAFETY = (
    _command("save_copy", "Save a copy…"),
    _command("restore", "Restore a backup…"),
    _command("check", "Check the project file"),
    _command("warnings", "Show the warnings…"),
)
LEAVING = (
    _command("close_project", "Close the project", "Ctrl+W"),
    _command("quit", "Quit", "Ctrl+Q"),
)
HISTORY = (
    _command("undo", "Undo", "Ctrl+Z"),
    _command("redo", "Redo", "Ctrl+Shift+Z", "Ctrl+Y"),
)
CORRECTING = (
    _command("find_mentions", "Find mentions in the texts…"),
    _command("doubtful_finds", "Turn down doubtful finds…", "Ctrl+Shift+D"),
    _command("find_changes", "List the withdrawn and added finds…", "Ctrl+Shift+U"),
    _command("replace", "Replace a concept everywhere…", "Ctrl+R"),
    _command("reopen_rows", "Reopen the selected queue rows"),
    _command("rename_curator", "Change your name…"),
)
BULK = (
    _command("apply_earlier", "Apply earlier decisions…", "Ctrl+Shift+E"),
    _command("accept_exact", "Accept exact names…", "Ctrl+Shift+X"),
    _command("bulk", "Bulk accept…", "Ctrl+B"),
)
QUEUE = (
    _command("filter", "Filter the queue, or find in the text", "Ctrl+F"),
    _command("more_filters", "More filters, or search the documents", "Ctrl+Shift+F"),
    _command("choose_queue", "Choose what to list", "Ctrl+L"),
    _command("choose_order", "Choose the order", "Ctrl+Shift+L"),
    _command("reload_queue", "Sort the list afresh", "F5"),
)
RANKING = (
    _command("choose_method", "Choose how proposals are made…", "Ctrl+P"),
    _command("use_model", "Use a trained model…"),
    _command("learn", "Learn from another project or corpus…"),
    _command("restart_ranking", "Rank again"),
)
GUIDANCE = (
    _command("copy_id", "Copy the concept’s id", "Ctrl+Shift+C"),
    _command("guidelines", "Guidelines…", "Ctrl+G"),
    _command("requested_terms", "Requested terms…"),
)
ONTOLOGIES = (
    _command("edit_ontologies", "Types and their ontologies…"),
    _command("relations", "Relations between concepts…"),
    _command("new_release", "Load a new release…"),
    _command("follow_successors", "Move outdated decisions to their successors…"),
)
TABS = (
    _command("documents_tab", "Documents", "Ctrl+1"),
    _command("review_tab", "Review", "Ctrl+2"),
    _command("report_tab", "Report", "Ctrl+3"),
    _command("ontology_tab", "Ontology", "Ctrl+4"),
)
PANES = (
    _command("other_tab", "Show this mention in its document, or in the queue", "Ctrl+D"),
    _command("next_pane", "Next list or text", "F6"),
    _command("previous_pane", "Previous list or text", "Shift+F6"),
)
THEMES = (
    Command("theme_system", "Theme of the system", checkable=True),
    Command("theme_light", "Light theme", checkable=True),
    Command("theme_dark", "Dark theme", checkable=True),
)
ZOOM = (
    _command("zoom_in", "Larger text", "Ctrl++", "Ctrl+="),
    _command("zoom_out", "Smaller text", "Ctrl+-"),
    _command("zoom_reset", "Normal text size", "Ctrl+0"),
)
HELP = (
    _command("manual", "Manual for this screen", "F1"),
    _command("manual_contents", "Contents of the manual"),
    _command("keys", "Show the keys", "?"),
    _command("about", "About Curator"),
)

MENUS: dict[str, tuple[tuple[Command, ...], ...]] = {
    "&File": (PROJECTS, FILES, TEAM, SAFETY, LEAVING),
    "&Edit": (HISTORY, MENTIONS, CORRECTING),
    DOCUMENTS_MENU: (READING, CHECKLIST, SCREENING, FINISHING, CITING),
    STATEMENTS_MENU: (TO_STATEMENTS, JUDGING, EVIDENCE, AMONG_STATEMENTS, ALL_STATEMENTS),
    SHEET_MENU: (TABLE_KEYS, SHEETS),
    "&Review": (DECIDING, BULK, RANKING),
    "&Queue": (QUEUE, MOVING, CONTEXTS),
    "&Ontology": (LOOKING_UP, GUIDANCE, ONTOLOGIES),
    "&View": (TABS, PANES, WHO_DID_WHAT, THEMES, ZOOM),
    "&Help": (HELP,),
}
COMMANDS = (
    *(command for groups in MENUS.values() for group in groups for command in group),
    *NUMBERED,
)

_SPELLINGS = {"Return": "Enter", "Del": "Delete", "PgDown": "Page Down", "PgUp": "Page Up"}
_SPELLINGS["Shift+Return"] = "Shift+Enter"
_ARROWS = {"Left": "←", "Right": "→", "Up": "↑", "Down": "↓"}


def spelt(command: Command) -> tuple[str, ...]:
    """A command's keys as they are printed on a keyboard."""
    return tuple(dict.fromkeys(_SPELLINGS.get(key, key) for key in command.keys))


def command(name: str) -> Command:
    """The one of `COMMANDS` that has this name."""
    return next(command for command in COMMANDS if command.name == name)


def hint(name: str) -> str:
    """The first key of a command, for a sentence that names it."""
    return key_cap(spelt(command(name))[0])


COPY = "Ctrl+C"
"""Qt's text boxes have this key of their own accord."""
SAVE_LONG_TEXT = "Ctrl+Enter"


def key_cap(key: str) -> str:
    """A key as this computer's keyboard calls it. Qt gives Ctrl's part to Cmd on a Mac."""
    if sys.platform == "darwin":
        key = key.replace("Ctrl", "Cmd").replace("Alt", "Option")
    held, plus, last = key.rpartition("+")
    return f"{held}{plus}{_ARROWS.get(last, last)}"


def _help(*commands: Command) -> list[tuple[tuple[str, ...], str]]:
    return [
        (spelt(command), command.title.removesuffix("…")) for command in commands if command.keys
    ]


HELP_SHEET: dict[str, list[tuple[tuple[str, ...], str]]] = {
    "Deciding": [
        *_help(DECIDING[0]),
        (("1–9",), "Accept that proposal"),
        *_help(*DECIDING[1:], *HISTORY),
    ],
    "Moving": _help(*MOVING),
    "In the Documents tab": _help(*DOCUMENT_KEYS),
    "Among a paper’s statements": _help(*STATEMENT_KEYS, *ALL_STATEMENTS),
    "In a sheet’s table": _help(*TABLE_KEYS, *SHEETS),
    "Contexts": _help(*CONTEXTS),
    "The ontology": [
        *_help(*LOOKING_UP, *GUIDANCE),
        (("Shift+Enter",), "In the search box: add and stay"),
        (("Tab",), "In the search box: go to the results"),
    ],
    "Mentions": [
        *_help(*MENTIONS),
        (("Left", "Right"), "In a span: move its end by a word"),
        (("Shift+Left", "Shift+Right"), "In a span: move its start"),
        (("Alt",), "With those: by one character"),
        (("Up", "Down"), "In a span: jump to the word before or after"),
        (("+",), "In a span: keep this part, start another"),
        (("Backspace",), "In a span: drop its last part"),
    ],
    "The project": _help(*BULK, *QUEUE, *RANKING, *CORRECTING, *PROJECTS, *FILES, *LEAVING),
    "The window": _help(*TABS, *PANES, *WHO_DID_WHAT, *ZOOM, *HELP),
}
