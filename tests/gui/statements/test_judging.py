import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from curator_app.gui.keyboard import keys
from curator_app.project import Store
from curator_app.project.exchange.importing import import_paths
from curator_app.project.statements.listing import list_statements
from curator_app.project.statements.relations import add_relation
from tests.gui import mouse
from tests.project.statements import pharmacy


@pytest.fixture
def at_paper(start, tmp_path):
    def opened(as_="validated"):
        pharmacy.make(tmp_path, as_).close()
        user = start(tmp_path / "pharmacy.curator")
        user.press("Ctrl+1")
        user.until(lambda: rows(user))
        return user

    return opened


def rows(user):
    return [str(row) for row in user.documents.statements.list.rows]


def saved(user):
    with Store.read(user.workspace.path) as copy:
        return {str(row): row for row in list_statements(copy) if row.state.decided}


def verdicts(user):
    return {words: row.status for words, row in saved(user).items()}


def lit(user):
    evidence, ends = user.session.statements.lit()
    text = user.documents.document.text.source
    return [text[start:end] for start, end in evidence], [end.text for end in ends]


def click(user, words):
    text = user.documents.document.text
    start = text.source.index(words)
    point = text.boxes((start, start + len(words)))[0].center().toPoint()
    QTest.mouseClick(text.viewport(), Qt.MouseButton.LeftButton, pos=point)


def test_a_project_without_relations_shows_nothing_of_them(user):
    user.press("Ctrl+1", "Shift+S")
    assert not user.documents.statements.isVisible()
    assert not user.window.commands.menus[keys.STATEMENTS_MENU].menuAction().isVisible()
    assert user.documents.choices.isVisible() and "relating" not in user.session.worker.tasks


def test_once_the_mentions_are_decided_the_keys_judge_and_the_order_stays(at_paper):
    user = at_paper()
    first, second, third, *_ = listed = rows(user)
    assert first == "aspirin causes ulcer" and len(listed) == 6
    assert lit(user) == (["Aspirin causes ulcer."], ["Aspirin", "ulcer"])
    user.press("Return", "X", "N")
    denied = third.replace(" causes", " NOT causes").replace(" treats", " NOT treats")
    assert verdicts(user) == {first: "accepted", second: "rejected", denied: "accepted"}
    user.qtbot.wait(200)
    assert rows(user) == [first, second, denied, *listed[3:]]
    user.press("Ctrl+Z", "Ctrl+Z")
    assert verdicts(user) == {first: "accepted"}
    assert str(user.session.statements.current) == second
    user.press("Up", "R")
    assert verdicts(user) == {} and rows(user) == listed


def test_another_relation_takes_the_rows_place(at_paper):
    user = at_paper()
    user.press("T")
    assert rows(user)[0] == "aspirin treats ulcer" and len(rows(user)) == 6
    assert verdicts(user)["aspirin treats ulcer"] == "accepted"


def test_the_sentence_on_screen_becomes_the_evidence(at_paper):
    user = at_paper()
    user.press("L")
    assert lit(user)[0] == ["Aspirin eased the pain, but the ulcer grew."] and not saved(user)
    user.press("Return")
    ((start, _),) = saved(user)["aspirin causes ulcer"].evidence
    assert start == pharmacy.TEXTS["11111"].index("Aspirin eased")
    user.press("Up", "H")
    assert saved(user)["aspirin causes ulcer"].evidence == ((0, 21),)
    user.documents.document.text.select((0, 14))
    user.press("E")
    assert saved(user)["aspirin causes ulcer"].evidence == ((0, 14),)


def test_accepting_takes_the_two_open_mentions_that_are_shown_and_no_other(at_paper):
    user = at_paper("suggested")
    assert not user.session.statements.active
    user.press("Shift+S")
    prospect = user.documents.statements.prospect.text()
    assert "“Aspirin”" in prospect and "“ulcer”" in prospect
    user.press("D", "1")
    assert user.saved() == []
    user.press("Return")
    assert [(state.start, state.text) for state in user.saved()] == [(0, "Aspirin"), (15, "ulcer")]
    user.press("Ctrl+Z")
    assert user.saved() == [] and not saved(user) and user.session.statements.active
    user.press("Esc", "Return")
    assert user.saved() and not saved(user)


def test_a_menu_decides_nothing_that_is_not_highlighted(at_paper):
    user = at_paper("suggested")
    user.choose("accept_statement")
    assert not saved(user) and user.session.statements.active
    user.choose("not_an_entity")
    assert user.saved() == [] and not user.session.statements.active


def test_two_mentions_of_different_sentences_are_picked_by_key(at_paper):
    user = at_paper()
    user.press("+", "Tab", "Tab")
    assert lit(user) == ([], ["Codeine"])
    user.press("Return", "Tab", "X")
    assert lit(user) == ([], ["Codeine", "pain"]) and not saved(user)
    user.press("Return")
    QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_2)
    assert verdicts(user) == {"codeine treats pain": "accepted"}
    assert str(user.session.statements.current) == "codeine treats pain"


def test_the_mouse_adds_and_rejects(at_paper):
    user = at_paper()
    mouse.choose(mouse.on_row(user.documents.statements.list, 0), "Reject")
    user.choose("add_statement")
    click(user, "pain")
    click(user, "rash")  # no relation joins two diseases
    click(user, "Codeine")
    assert lit(user) == ([], ["pain", "Codeine"])
    user.choose("accept_statement")
    mouse.choose(QApplication.activePopupWidget(), "&2")
    assert verdicts(user) == {"aspirin causes ulcer": "rejected", "codeine treats pain": "accepted"}


def test_the_list_follows_a_mention_that_is_turned_down(at_paper):
    user = at_paper("suggested")
    click(user, "rash")
    user.press("D")
    user.until(lambda: len(rows(user)) == 4)
    assert not any("rash" in row for row in rows(user))


def test_the_list_across_papers_shows_a_contradiction_and_leads_to_it(at_paper):
    user = at_paper()
    user.press("Return", "J")
    user.until(lambda: rows(user) == ["aspirin NOT causes ulcer"])
    user.press("Return", "Ctrl+Shift+S")
    user.until(lambda: user.dialog.claims.rows)
    (claim,) = user.dialog.claims.rows
    assert claim.contradicted and len(user.dialog.evidence.rows) == 2
    user.press("Return")
    assert user.session.documents.document == "11111"
    user.until(lambda: rows(user))
    assert user.session.statements.current.status == "accepted"


def test_relations_are_ticked_named_and_kept_while_in_use(at_paper):
    user = at_paper()
    user.press("Return")
    user.choose("relations")
    user.press("Space")
    assert user.dialog.problem.isVisible()
    user.press("Down", "Space")
    assert [relation.name for relation in user.session.statements.listed.relations] == ["causes"]
    user.dialog.name.setFocus()
    user.type("worsens")
    user.press("Return")
    assert user.dialog is None
    assert user.session.statements.listed.relations[-1].joins == (("Chemical", "Disease"),)


def test_the_first_relation_starts_the_proposals(start, tmp_path):
    with pharmacy.make(tmp_path) as project:
        for name in ("causes", "treats"):
            project.remove_relation(name)
    user = start(tmp_path / "pharmacy.curator")
    user.press("Ctrl+1")
    user.choose("relations")
    assert [offer.relation.name for offer in user.dialog.list.rows] == ["causes", "treats"]
    user.press("Space", "Return")
    user.until(lambda: len(rows(user)) == 6)
    user.press("Ctrl+Z")
    assert not user.documents.statements.isVisible()


def test_a_proposal_that_is_negated_already_says_what_the_key_to_negate_does(start, tmp_path):
    denial = tmp_path / "denial.pubtator"
    denial.write_text(
        "9|t|Aspirin did not cause ulcer.\n9|a|\n"
        "9\t0\t7\tAspirin\tChemical\tC:1\n9\t22\t27\tulcer\tDisease\tD:1\n"
    )
    with Store.create(tmp_path / "denial.curator") as project:
        import_paths(project, [denial], "validated")
        add_relation(project, "causes", "Chemical", "Disease")
    user = start(project.path)
    user.press("Ctrl+1")
    user.until(lambda: rows(user))
    assert user.documents.statements.prospect.text().endswith("N accepts it without the NOT.")
    user.press("N")
    assert [row.negated for row in saved(user).values()] == [False]
