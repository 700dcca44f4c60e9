import random
import subprocess
import sys
from dataclasses import replace

import pytest

from benchmarks.statements import HABITS, f1, in_one_sentence, proposals, stated, taught
from curator_app.corpus.model import Relation, Section, Statement
from curator_app.corpus.sentences import sentence_spans
from curator_app.relating.pairs import MOST_PAIRS
from curator_app.relating.proposer import Proposer
from tests.relating.papers import CAUSES, TREATS, corpus, paper

LIVES_IN = Relation("lives in", (("Microbe", "Habitat"),))
DRUG, ILL = "[Aspirin|Chemical|C1]", "[asthma|Disease|D1]"


def test_the_near_pair_comes_first_and_alone_is_predicted():
    text = paper(f"{DRUG} induced {ILL}. It rained. Nobody knew why. Some had [gout|Disease|D2].")
    near, far = Proposer([CAUSES]).propose(text)
    assert (near.statement.subject, near.statement.object, near.predicted) == ("C1", "D1", True)
    assert (far.statement.object, far.predicted) == ("D2", False)
    assert 1 > near.score > far.score > 0
    assert [text.text[a:b] for a, b in near.statement.evidence] == ["Aspirin induced asthma."]
    assert {text.text[a:b] for a, b in far.statement.evidence} == {
        "Aspirin induced asthma.",
        "Some had gout.",
    }


def test_one_thing_under_two_types_is_not_related_to_itself():
    text = paper("[Listeria|Microbe|1637] infects a [human|Habitat|H].")
    host = replace(text.mentions[1], type="Microbe", concepts=("9606",))
    proposed = Proposer([LIVES_IN]).propose(replace(text, mentions=(*text.mentions, host)))
    assert [candidate.statement.subject for candidate in proposed] == ["1637"]


@pytest.mark.parametrize(
    ("sentence", "negated"),
    [
        ("{} was not found in {}.", True),
        ("No {} grew from {}.", True),
        ("We failed to isolate {} from {}.", True),
        ("{1} was negative for {0}.", True),
        ("{} in {} was not detected.", True),
        ("{} was found not only in {}.", False),
        ("{} was not in milk, but was in {}.", False),
        ("{} grew in {} with no delay.", False),
        ("Although it is not common, as all agree, in Europe, {} lives in {}.", False),
    ],
)
def test_cues_of_negation(sentence, negated):
    text = paper(sentence.format("[E. coli|Microbe|562]", "[cheese|Habitat|H]"))
    ((statement, _, predicted),) = Proposer([LIVES_IN]).propose(text)
    assert (statement.negated, predicted) == (negated, not negated)


def test_a_sentence_that_affirms_is_better_evidence_than_one_that_denies():
    text = paper(f"{DRUG} did not cause {ILL}. In the old, however, {DRUG} often led to {ILL}.")
    ((statement, _, predicted),) = Proposer([CAUSES]).propose(text)
    assert predicted and not statement.negated
    assert [text.text[a : a + 6] for a, _ in statement.evidence] == ["In the", "Aspiri"]


@pytest.mark.parametrize(("verb", "relation"), [("induced", "causes"), ("relieved", "treats")])
def test_the_words_choose_among_relations(verb, relation):
    first, second = Proposer([CAUSES, TREATS]).propose(paper(f"{DRUG} {verb} {ILL}."))
    assert (first.statement.relation, first.predicted, second.predicted) == (relation, True, False)


def test_within_one_type_a_direction_is_proposed_unless_the_relation_is_symmetric():
    text = paper("[B|Gene|2] blocks [A|Gene|1] and [a|Gene|1].")
    blocks = Relation("blocks", (("Gene", "Gene"),))
    ends = [(c.statement.subject, c.predicted) for c in Proposer([blocks]).propose(text)]
    assert ends == [("2", True), ("1", False)]
    assert len(Proposer([replace(blocks, symmetric=True)]).propose(text)) == 1


@pytest.mark.parametrize("marked", ["", "Nothing.", f"{DRUG}.", f"{DRUG} and [it|Disease|]."])
def test_a_paper_without_a_pair_has_no_candidate(marked):
    assert Proposer([CAUSES], corpus=corpus(3, 0)).propose(paper(marked)) == []


def test_the_references_make_no_statement():
    sections = Section("body", 0, 6), Section("references", 6, 29)
    assert (
        Proposer([CAUSES]).propose(paper(f"Text.\n{DRUG} induced {ILL}.", sections=sections)) == []
    )


def test_a_long_paper_keeps_the_pairs_that_share_a_sentence():
    text = paper(" ".join(f"[X|Chemical|C{n}] gave [y|Disease|D{n}]." for n in range(200)))
    candidates = Proposer([CAUSES]).propose(text)
    assert len(candidates) == MOST_PAIRS
    assert sum(candidate.predicted for candidate in candidates) == 200


@pytest.mark.parametrize("size", [30, 160])
def test_it_learns_the_wording(size):
    scored = corpus(40, 1)
    predicted, *_ = proposals(Proposer([CAUSES], corpus=corpus(size, 0)), scored)
    plain = f1(in_one_sentence(scored, [CAUSES]), stated(scored))
    assert f1(predicted, stated(scored)) > plain + 0.15


def test_it_learns_which_relation_is_meant():
    def example(verb, relation):
        statement = Statement(relation, "C1", "D1", "Chemical", "Disease")
        return paper(f"{DRUG} {verb} {ILL}.", statements=(statement,))

    examples = [example("ended", "treats"), example("began", "causes")] * 5
    proposer = Proposer([CAUSES, TREATS], examples)
    for verb, relation in (("ended", "treats"), ("began", "causes")):
        first, *_ = proposer.propose(paper(f"[Tea|Chemical|C7] {verb} [gout|Disease|D7]."))
        assert first.statement.relation == relation


@pytest.mark.parametrize("habit", HABITS)
def test_learning_does_no_harm(habit):
    scored = corpus(40, 1)
    proposer = taught([CAUSES], corpus(20, 0), HABITS[habit], random.Random(0))
    plain = f1(in_one_sentence(scored, [CAUSES]), stated(scored))
    assert f1(proposals(proposer, scored)[0], stated(scored)) >= plain


def test_papers_that_were_finished_without_a_verdict_teach_nothing():
    read = [replace(text, statements=(), finished=True) for text in corpus(20, 0)]
    assert Proposer([CAUSES], read).propose(read[0]) == Proposer([CAUSES]).propose(read[0])


@pytest.mark.parametrize(
    "sentences",
    [
        ["E. coli and Bacillus sp. K1 grew (Fig. 2).", "p53 did not."],
        ["They lacked vitamin D.", "The rest did not, said J. Smith."],
        ["A line that is\nwrapped goes on, as does \nThis."],
        ["A line that is\r\nwrapped goes on, as does\r\n This."],
    ],
)
def test_sentences(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


def test_scikit_learn_is_not_loaded_before_there_is_something_to_learn():
    script = (
        "import sys; from curator_app.relating.proposer import Proposer; Proposer([]); "
        "sys.exit('sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
