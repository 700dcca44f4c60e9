"""Splitting a project, merging the copies, and how far their curators agreed."""

import json
from collections import Counter

import pytest

from curator_app.errors import Cancelled
from curator_app.finding.finder import ScoredSpan
from curator_app.project import Store
from curator_app.project.decisions import actions
from curator_app.project.decisions.documents import finish_documents
from curator_app.project.decisions.editing import add_mention, edit_mention
from curator_app.project.decisions.found import refresh_found
from curator_app.project.decisions.history import all_opinions, mention_history
from curator_app.project.decisions.log import undo
from curator_app.project.decisions.shares import read_shares
from curator_app.project.exchange.agreement import krippendorff, team_agreement
from curator_app.project.exchange.importing import import_documents
from curator_app.project.exchange.merging import disagreements, merge
from curator_app.project.exchange.splitting import Workload, split
from curator_app.project.storage.checking import check
from curator_app.project.storage.settings import set_curator_name
from tests.project.clinic import ANEMIA, ASTHMA, FEVER, GOUT, answers, document, ids

TEAM = ("Ana", "Ben", "Cleo")


@pytest.fixture
def copies(project, tmp_path):
    """Everyone has all three documents."""
    split(project, TEAM, tmp_path / "team", 1.0)
    return [tmp_path / "team" / f"{name}.curator" for name in TEAM]


def decide(path, *concepts, curator=None):
    with Store.open(path, curator) as copy:
        for id, concept in zip(ids(copy), concepts, strict=False):
            if concept:
                actions.accept(copy, [id], [concept], overwrite=True)


def sides(project, state):
    return {each.curator: each.concepts for each in all_opinions(project, state)}


def test_shares_are_balanced_by_work_and_the_overlap_goes_to_everyone(project, curator, tmp_path):
    import_documents(project, [document(f"d{n}", "Title\n" + "[gout] " * n) for n in range(1, 19)])
    finish_documents(project, ["3"])
    actions.accept(project, ids(project, "asthma"), [ASTHMA])
    project.close()
    among = [word for name in TEAM for word in ("--among", name)]
    code, out, _ = curator(
        "split", project.path, *among, "--overlap", "20%", "--to", tmp_path / "t"
    )
    assert (code, "4 documents in common" in out) == (0, True)

    listed = [
        json.loads(line) for line in curator("documents", project.path, "--json")[1].splitlines()
    ]
    assert Counter(len(each["assigned"]) for each in listed) == {0: 1, 1: 16, 3: 4}
    assert len(listed[0]["assigned"]) == 1  # it was begun
    work = [sum(each["open"] for each in listed if name in each["assigned"]) for name in TEAM]
    assert max(work) - min(work) <= 2
    assert f"Ana: {sum('Ana' in e['assigned'] for e in listed)} documents, {work[0]} open" in out


def test_a_paper_with_no_mentions_yet_counts_by_its_length():
    project = Store.in_memory()
    lengths = (3000, 1000, 1000, 1000)
    import_documents(project, [document(str(n), "x" * size) for n, size in enumerate(lengths)])
    assert [share.documents for share in Workload(project).plan(TEAM[:2]).shares] == [1, 3]


def test_a_copy_signs_its_owners_name_and_cannot_undo_the_leads_work(project, tmp_path):
    set_curator_name(project, "RowTarget")
    actions.accept(project, ids(project, "asthma"), [ASTHMA])
    split(project, TEAM, tmp_path)
    with Store.open(tmp_path / "Ben.curator") as copy:
        assert not actions.undo(copy)
        actions.accept(copy, ids(copy, "fever"), [FEVER])
        assert [each.curator for each in copy.mentions() if each.decided] == ["RowTarget", "Ben"]
        assert check(copy) == []
    assert actions.undo(project).action == "assign"
    assert read_shares(project).names == []


def test_the_overlap_hides_what_the_lead_has_said_and_the_lead_counts_as_a_curator(
    project, tmp_path
):
    first, second, *_ = ids(project)
    set_curator_name(project, "RowTarget")
    actions.accept(project, [first, second], [GOUT])
    actions.comment(project, [first], "surely gout")
    split(project, TEAM[:2], tmp_path, 1.0)
    with Store.read(tmp_path / "Ana.curator") as copy:
        assert (answers(copy), copy.mention(first).comment) == (["open"] * 7, "")
        assert (mention_history(copy, copy.mentions()), check(copy)) == ([], [])
    decide(tmp_path / "Ana.curator", FEVER)
    merged = merge(project, tmp_path / "Ana.curator", tmp_path / "Ben.curator")
    assert (answers(project)[:2], project.mention(first).comment) == ([(GOUT,)] * 2, "surely gout")
    assert (merged.disagreements, merged.team.overall.curators) == (1, ("Ana", "RowTarget"))
    assert len(mention_history(project, [project.mention(first)])) == 4


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("--among", "Ana", "--among", "ana "), "Two curators"),
        (("--among", "../Ana"), "cannot name a file"),
        (("--among", "Ana", "--overlap", "20"), "such as 0.2"),
        (("--among", "Ana", "--among", "clinic"), "exists already"),
    ],
)
def test_a_split_that_is_refused_changes_nothing(project, curator, tmp_path, arguments, complaint):
    project.close()
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    code, _, err = curator("split", project.path, *arguments, "--to", tmp_path)
    assert (code, complaint in err) == (1, True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_split_that_is_stopped_leaves_no_copy_and_no_assignment(project, tmp_path):
    def stop_at_the_second(task, done, total):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        split(project, TEAM, tmp_path / "team", progress=stop_at_the_second)
    assert (list((tmp_path / "team").iterdir()), read_shares(project).names) == ([], [])


def test_a_sheet_is_shared_out_by_its_values(project, curator, tmp_path):
    finish_documents(project, ["1", "2", "3"])
    project.close()
    values = ["gout", "Gout", "asthma", "fever", "anemia", "croup"]
    rows = "".join(f"{n},{values[n % 6]}\n" for n in range(24))
    (tmp_path / "samples.csv").write_text(f"sample,disease\n{rows}")
    curator("import", project.path, tmp_path / "samples.csv", "--column", "disease=Disease")
    with Store.open(project.path) as lead:
        plan = split(lead, TEAM[:2], tmp_path, 0.2)
        assert [share.values for share in plan.shares] == [3, 3]
        for name in TEAM[:2]:
            with Store.open(tmp_path / f"{name}.curator") as copy:
                shares = read_shares(copy)
                own = [state for state in copy.mentions() if name in shares.of(state)]
                assert len({state.text.lower() for state in own}) == 3
                actions.accept(copy, [state.id for state in own], [GOUT])
        merged = merge(lead, *(tmp_path / f"{name}.curator" for name in TEAM[:2]))
    assert (merged.decisions, merged.team.overall.concepts.compared) == (24, 1)


def test_three_copies_keep_every_answer_and_settling_changes_no_figure(project, copies):
    decide(copies[0], GOUT, ASTHMA, GOUT, ANEMIA)
    decide(copies[1], FEVER, ASTHMA, FEVER, ANEMIA)
    decide(copies[2], ANEMIA, ASTHMA, GOUT)
    merge(project, *copies)
    assert [sides(project, state) for state in disagreements(project)] == [
        {"Ana": (GOUT,), "Ben": (FEVER,), "Cleo": (ANEMIA,)},
        {"Ana": (GOUT,), "Ben": (FEVER,), "Cleo": (GOUT,)},
    ]
    team = team_agreement(project)
    assert [(p.curators, p.concepts.agreed, p.concepts.compared) for p in team.pairs] == [
        (("Ana", "Ben"), 2, 4),
        (("Ana", "Cleo"), 2, 3),
        (("Ben", "Cleo"), 1, 3),
    ]
    # Of 11 answers (3, 3, 3 and 2 of each concept), the disagreeing pairs weigh 3 + 2.
    assert team.overall.concepts.alpha == pytest.approx(1 - 10 * 5 / (11**2 - 31))

    for _ in copies:
        actions.undo(project)
    assert team_agreement(project) is None
    merge(project, copies[2], copies[1])
    actions.no_concept(project, [state.id for state in disagreements(project)])
    merge(project, copies[0])
    assert team_agreement(project) == team
    assert check(project) == []


def test_copies_signed_with_one_name_still_keep_every_answer(project, tmp_path):
    for name, concept in zip("abc", (GOUT, ASTHMA, FEVER), strict=True):
        project.save_copy(tmp_path / name)
        decide(tmp_path / name, concept, curator="admin")
    merged = merge(project, *(tmp_path / name for name in "abc"))
    assert [each.concepts for each in project.mentions()[0].disputes] == [(ASTHMA,), (FEVER,)]
    assert merged.team.overall.curators == ("admin", "admin (b)", "admin (c)")


def test_a_colleague_can_correct_their_own_merged_decision(project, copies):
    decide(copies[0], GOUT, GOUT, GOUT)
    decide(copies[1], None, ASTHMA, GOUT)
    merge(project, *copies)
    decide(copies[0], FEVER, ASTHMA, FEVER)
    merge(project, copies[0])
    assert answers(project)[:3] == [(FEVER,), (ASTHMA,), (FEVER,)]
    assert [sides(project, s) for s in disagreements(project)] == [
        {"Ana": (FEVER,), "Ben": (GOUT,)}
    ]
    assert check(project) == []


def test_one_bad_copy_merges_none(project, copies, curator, tmp_path):
    decide(copies[0], GOUT)
    project.close()
    assert curator("merge", project.path, copies[0], tmp_path / "typo.curator")[0] == 1
    assert "0 decided" in curator("check", project.path)[1]


def test_spans_are_compared_in_the_documents_that_both_went_through(project, copies):
    for path in copies[:2]:
        with Store.open(path) as copy:
            if path.stem == "Ben":
                edit_mention(copy, ids(copy, "fever")[0], spans=[(26, 34)])
                add_mention(copy, "2", [(0, 5)], "Disease")
                actions.not_an_entity(copy, ids(copy, "wheezing"))
            finish_documents(copy, ["1", "2"] if path.stem == "Ana" else ["1", "2", "3"])
    spans = merge(project, *copies).team.overall.spans
    assert (spans.agreed, spans.compared) == (4, 7)
    # 14 pieces, of which "Blood", "no" and "fever" differ.
    assert spans.alpha == pytest.approx(1 - 27 * 6 / (28**2 - (16**2 + 11**2 + 1)))


def test_alpha_is_krippendorffs_own_for_his_example_with_missing_answers():
    coded = ("123321412...", "1233224125.3", ".3332342251.", "12332441251.")
    units = [
        {coder: row[unit] for coder, row in enumerate(coded) if row[unit] != "."}
        for unit in range(12)
    ]
    assert krippendorff(units) == pytest.approx(0.743, abs=5e-4)
    assert krippendorff([{"a": "x", "b": "x"}]) is None


def test_the_history_tells_who_did_what_here_and_in_the_copies(project, copies, curator):
    first = ids(project)[0]
    with Store.open(copies[0]) as copy:
        actions.reject(copy, [first], FEVER)
        actions.accept(copy, [first], [GOUT])
        actions.comment(copy, [first], "see\tthe title")
    decide(copies[1], ASTHMA)
    set_curator_name(project, "RowTarget")
    merge(project, *copies)
    actions.accept(project, [first], [GOUT])
    edit_mention(project, first, spans=[(10, 18)])
    actions.undo(project)
    project.close()

    out = curator("history", project.path, "1", "--json")[1]
    lines = [json.loads(line) for line in out.splitlines()]
    assert [(each["curator"], each["action"], each["concepts"]) for each in lines] == [
        ("Ana", "reject", []),
        ("Ana", "accept", [GOUT]),
        ("Ana", "comment", [GOUT]),
        ("Ben", "accept", [ASTHMA]),
        ("RowTarget", "merge", [GOUT]),
        ("RowTarget", "merge", [GOUT]),
        ("RowTarget", "accept", [GOUT]),
        ("RowTarget", "edit", [GOUT]),
        ("RowTarget", "undo", [GOUT]),
    ]
    assert [each["spans"] for each in lines[-3:]] == [[[14, 18]], [[10, 18]], [[14, 18]]]
    told = [line.split("\t")[3] for line in curator("history", project.path, "1")[1].splitlines()]
    assert told[:2] == ["Document added", "Assigned to Ana, Ben, Cleo"]
    assert told[-4:-2] == ["Merge: Ben disagrees: asthma", "Accepted gout; disagreement settled"]
    assert "has no document" in curator("history", project.path, "9")[2]


def suggest(project, id, *words):
    text = project.text(id)
    found = [ScoredSpan((text.index(w), text.index(w) + len(w)), 0.5) for w in words]
    refresh_found(project, {id: {"Disease": found}})


def read_through(path, id, *words):
    with Store.open(path) as copy:
        suggest(copy, id, *words)
        actions.accept(copy, [state.id for state in copy.mentions_in(id)], [GOUT])
        finish_documents(copy, [id])


def test_other_finders_leave_no_suggestion_in_a_paper_that_its_curator_finished(project, tmp_path):
    finish_documents(project, ["1", "2", "3"])
    import_documents(project, [document(id, "Title\nbad gout, no fever") for id in "ab"])
    assert split(project, TEAM[:2], tmp_path).papers == {"a": ("Ana",), "b": ("Ben",)}
    suggest(project, "a", "fever")
    read_through(tmp_path / "Ana.curator", "a", "gout")
    with Store.open(tmp_path / "Ana.curator") as copy:
        suggest(copy, "b", "bad gout")
    merge(project, tmp_path / "Ana.curator")
    assert [[state.text for state in project.mentions_in(id)] for id in "ab"] == [["gout"], []]
    assert check(project) == []
    undo(project)
    assert [state.text for state in project.mentions_in("a")] == ["fever"]


def test_a_mention_that_only_some_marked_in_a_finished_paper_is_a_disagreement(project, tmp_path):
    import_documents(project, [document("a", "Title\nbad gout, no fever")])
    split(project, TEAM, tmp_path, 1.0)
    marked = {"Ana": ["gout", "fever"], "Ben": ["bad gout", "fever"], "Cleo": ["gout", "fever"]}
    for name, words in marked.items():
        read_through(tmp_path / f"{name}.curator", "a", *words)
    copies = [tmp_path / f"{name}.curator" for name in TEAM]
    merge(project, *copies)
    disputed = {state.text: state for state in disagreements(project)}
    assert {text: sides(project, state) for text, state in disputed.items()} == {
        "gout": {"Ana": (GOUT,), "Ben": (), "Cleo": (GOUT,)},
        "bad gout": {"Ana": (), "Ben": (GOUT,), "Cleo": ()},
    }
    actions.accept(project, [disputed["gout"].id], [GOUT], overwrite=True)
    actions.not_an_entity(project, [disputed["bad gout"].id], overwrite=True)
    assert (merge(project, *copies).disagreements, check(project)) == (0, [])
