from dataclasses import replace

import numpy as np
import pytest

from curator_app.errors import InputError
from curator_app.linking.link import link_documents
from curator_app.linking.method import Context, Settings
from curator_app.linking.methods import create_method
from curator_app.linking.models.reranker import Reranker
from curator_app.locations import shipped_models, shipped_resources
from curator_app.ontology import open_ontology
from tests.linking.texts import marked, vocabulary

NAMES = [
    "disease",
    "hepatolenticular degeneration|Wilson disease<1",
    "breast cancer<1",
    "ovarian cancer<1",
    "hand, foot and mouth disease<1",
    "cheese",
    "milk",
    "common cold<1",
    "low temperature",
    "hepatitis A<1",
    "hepatitis B<1",
]


@pytest.fixture(scope="module")
def ontology(tmp_path_factory):
    return vocabulary(tmp_path_factory.mktemp("terms"), *NAMES)


@pytest.fixture
def method(ontology):
    return create_method("combined", ontology)


@pytest.fixture(scope="module")
def taxa():
    return open_ontology(shipped_resources() / "sample" / "taxdump")


def last(method, text):
    return method.rank(marked(text, "open"))[-1]


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("[cheeses]", ("T:6",)),
        ("[ovarain cancer]", ("T:4",)),
        ("[hepatitis B infection]", ("T:11",)),
        ("[breast and ovarian cancer]", ("T:3", "T:4")),
        ("[hand, foot and mouth disease]", ("T:5",)),
        ("[???]", ()),
    ],
)
def test_answers_on_the_first_day(method, text, answer):
    ranking = last(method, text)
    assert ranking.predicted == answer
    assert tuple(each.id for each in ranking.proposals[: len(answer)]) == answer
    assert 0 < ranking.confidence <= 1
    assert ranking.calibration == "general"


def test_an_abbreviation_is_explained(method):
    first = last(method, "Both had Wilson disease ([WD]).").proposals[0]
    assert (first.id, first.reason) == ("T:2", "WD = “Wilson disease”, a synonym")


def test_an_accept_counts_at_once_and_undo_unlearns_it(method):
    before = last(method, "We ate [Brie].")
    method.remember([marked("Ripe [Brie=T:6] and young [brie=T:6]")])
    assert last(method, "We ate [Brie].").proposals[0].reason == "you chose this twice"
    assert last(method, "We ate [Brie de Meaux].").predicted == ("T:6",)
    method.refit()
    method.learn([marked("Ripe [Brie] and young [brie]")])
    assert last(method, "We ate [Brie].") == before


def test_a_decision_beats_an_exact_name(method):
    method.remember([marked("[milk=T:6|T:7] and [cheese=-]")])
    assert set(last(method, "[milk]").predicted) == {"T:6", "T:7"}
    assert last(method, "[cheese]").predicted == ()


def test_a_reject_lowers_that_proposal_elsewhere(method):
    document = marked("[hepatitis]")
    first = method.rank(document)[0].proposals[0]
    method.remember(
        [replace(document, mentions=(replace(document.mentions[0], rejected=(first.id,)),))]
    )
    after = {each.id: each for each in last(method, "Acute [hepatitis]").proposals}
    assert after[first.id].score < first.score / 2
    assert after[first.id].reason == "you rejected this once"


def test_the_sentence_decides_between_two_decided_meanings(method):
    ill = "Sneezing and fever came with a [cold{}] in {} patients."
    chilly = "The ice of the glacier kept the [cold{}] for {} winters."
    method.learn(
        marked(text.format(f"={concept}", count), f"{concept} {count}")
        for text, concept in ((ill, "T:8"), (chilly, "T:9"))
        for count in range(12)
    )
    assert last(method, "Her [cold] began with fever and sneezing.").predicted == ("T:8",)
    assert last(method, "The [cold] of glacier ice.").predicted == ("T:9",)


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Entamoeba cysts were common. [E. coli] was seen.", "Entamoeba coli"),
        ("Escherichia is a genus. [E. coli] was seen.", "Escherichia coli"),
        ("[Humans] carried [Escherichia coli] strain [XQ-771].", "Escherichia coli"),
        ("[Escherichia coli sp. nov.]", "Escherichia coli"),
        ("[Staph. aureus]", "Staphylococcus aureus"),
        ("[Lb. delbrueckii]", "Lactobacillus delbrueckii"),
        ("[Listeria spp.]", "Listeria"),
        ("[lactobacilli]", "Lactobacillus"),
        ("[staphylococcal] food poisoning", "Staphylococcus"),
    ],
)
def test_taxa_are_read_from_the_document(taxa, text, label):
    assert last(create_method("combined", taxa), text).proposals[0].label == label


def test_a_plural_that_names_another_concept_keeps_it(tmp_path):
    method = create_method("combined", vocabulary(tmp_path, "green", "greens", "bottle"))
    rankings = method.rank(marked("[Green], [greens], [bottles] and a [bottle]"))
    assert [each.proposals[0].label for each in rankings] == ["green", "greens", *["bottle"] * 2]


def test_ranks_limit_the_proposals(taxa):
    method = create_method("combined", taxa, Settings(ranks=("genus",)))
    proposals = last(method, "[Escherichia coli]").proposals
    assert proposals[0].label == "Escherichia"
    assert {taxa.concept(each.id).rank for each in proposals} == {"genus"}


def test_given_ids_never_steer_the_proposals(ontology):
    def lines(text):
        return list(link_documents(create_method("combined", ontology), [marked(text)]))

    (misled,), (blind,) = lines("[milk=T:3]"), lines("[milk]")
    assert misled == {**blind, "given": ["T:3"]}


def test_enough_decisions_calibrate_the_confidence_on_the_project(taxa):
    labels = {taxa.label_of(row): taxa.ids[row] for row in range(60, 140)}
    method = create_method("combined", taxa)
    method.learn(marked(f"[{label}={concept}]", concept) for label, concept in labels.items())
    sure, unsure = last(method, f"[{taxa.label_of(170)}]"), last(method, "[bacterial slime]")
    assert (unsure.predicted, sure.predicted) == ((), (taxa.ids[170],))
    assert unsure.proposals[0].score < 0.1 < 0.9 < sure.confidence
    assert sure.calibration == "project"


def test_decisions_may_arrive_while_it_refits(method):
    examples = [marked(f"[soft cheese {n}=T:6] from [milk=T:7]", str(n)) for n in range(8)]
    method.remember(examples)

    def meddle(task, done, total):
        method.remember([marked(f"[soft cheese {done}] from [milk]", str(done))])
        assert last(method, "[milk]").predicted == ("T:7",)

    method.refit(meddle)
    assert last(method, "[soft cheese]").predicted == ("T:6",)


def test_it_knows_meanings_with_no_network_and_no_warning(tmp_path):
    context = Context()
    ontology = vocabulary(tmp_path, "heart tumour", "kidney tumour", "lung tumour")
    method = create_method("combined", ontology, context=context)
    assert last(method, "[renal neoplasm]").predicted == ("T:2",)
    assert context.notices.items == []


def test_a_reason_names_the_decided_text_and_only_a_similar_one(method):
    method.remember([marked("[ripe Camembert=T:6]")])
    assert last(method, "[Camembert]").proposals[0].reason == "you chose this for “ripe Camembert”"
    assert not any("you chose" in each.reason for each in last(method, "[fructose]").proposals)


def test_nothing_fits_is_learned_for_similar_texts(method):
    assert last(method, "[milk samples]").predicted == ("T:7",)
    words = ("raw", "fresh", "frozen", "pooled", "bulk", "stored", "warm", "whole", "sour", "old")
    method.learn(marked(f"[{word} milk samples=-]", word) for word in words)
    assert last(method, "[cold milk samples]").predicted == ()
    assert last(method, "[cheese]").predicted == ("T:6",)


def test_batches_and_cores_do_not_change_an_answer(ontology, monkeypatch):
    monkeypatch.setattr("curator_app.linking.methods.combined.method.BATCH_SIZE", 25)
    texts = ("[cheese {}] and [WD]", "[liver cancer] in [{} cows]", "[hepatitis {}], [?]", "{}")
    documents = [marked(text.format(n), str(n)) for n in range(30) for text in texts]
    one, two = (
        create_method("combined", ontology, context=Context(cores=cores)) for cores in (1, 2)
    )
    together = one.rank_all(documents)
    assert two.rank_all(documents) == together
    for document, rankings in zip(documents[:12], together, strict=False):
        for alone, ranking in zip(two.rank(document), rankings, strict=True):
            assert alone.predicted == ranking.predicted
            assert alone.confidence == pytest.approx(ranking.confidence, abs=1e-3)


def test_the_cross_encoder_reads_close_races_alone_and_can_be_turned_off(ontology, monkeypatch):
    read, scores = [], Reranker.scores
    monkeypatch.setattr(
        Reranker, "scores", lambda self, pairs: read.extend(pairs) or scores(self, pairs)
    )
    document = marked("[cheese] or [hepatitis]")
    without = create_method("combined", ontology, Settings(rerank=False)).rank(document)
    assert read == []
    named, close = create_method("combined", ontology).rank(document)
    assert {text for text, _ in read} == {"hepatitis"}
    assert (named == without[0], close == without[1]) == (True, False)


def test_a_ranker_of_an_earlier_release_is_refused(ontology, tmp_path):
    with np.load(shipped_models() / "ranker" / "ranker.npz") as arrays:
        np.savez(tmp_path / "ranker.npz", **{k: v for k, v in arrays.items() if k != "reranking"})
    with pytest.raises(InputError):
        create_method("combined", ontology, Settings(model=tmp_path))


def test_a_folder_without_a_model_is_refused(ontology, tmp_path):
    with pytest.raises(InputError, match="curator train"):
        create_method("combined", ontology, Settings(model=tmp_path))


@pytest.mark.parametrize("name", ["combined", "dictionary", "sieve"])
def test_the_ontologys_own_term_is_preferred_to_an_imported_one(tmp_path, name):
    terms = [("CHEBI:1", "water"), ("CHEBI:2", "salt"), ("HAB:3", "water"), ("HAB:4", "salt marsh")]
    stanzas = "".join(f"\n[Term]\nid: {concept}\nname: {label}\n" for concept, label in terms)
    (tmp_path / "hab.obo").write_text(f"format-version: 1.2\nontology: hab\n{stanzas}")
    method = create_method(name, open_ontology(tmp_path / "hab.obo"))
    assert last(method, "[water]").predicted == ("HAB:3",)
    assert last(method, "[salt]").predicted == ("CHEBI:2",)
