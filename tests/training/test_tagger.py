import json
import random

import pytest

pytest.importorskip("torch", reason="needs the train extra")

from curator_app.errors import CuratorError, InputError
from curator_app.finding.finder import FinderSettings
from curator_app.finding.finders import create_finder
from curator_app.finding.tagging.pieces import PieceCutter
from curator_app.finding.tagging.tagger import Tagger
from curator_app.finding.words import TAGS
from curator_app.training.tagger.lessons import UNKNOWN, lessons
from curator_app.training.tagger.plan import (
    StandIns,
    TaggedCorpus,
    TaggerPlan,
    read_tagger_plan,
)
from curator_app.training.tagger.trainer import plan_for, train_finder
from tests.finding.helpers import marked, texts_found
from tests.linking.texts import vocabulary
from tests.training.tiny_bert import curator_without_torch, write_tiny_bert

WORDS = ["we", "ate", "saw", "brie", "feta", "goat", "cheese", "rain", "and", "milk", "."]
EXAMPLES = [
    marked("a", "We ate [brie] and saw rain. We saw milk and [goat cheese].", type="Cheese"),
    marked("b", "We saw rain and ate [feta]. We saw [brie] and milk.", type="Cheese"),
]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return str(write_tiny_bert(tmp_path_factory.mktemp("bert"), WORDS))


@pytest.fixture(scope="module")
def trained(base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tagger")
    train_finder(plan_for(EXAMPLES, ["Cheese"]), folder, base, 150, 5e-3, 1)
    return folder


def read(plan, base):
    from transformers import AutoTokenizer

    cutter = PieceCutter(AutoTokenizer.from_pretrained(base).backend_tokenizer)
    return lessons(plan, cutter, random.Random(0))


def spelt(tags):
    return "".join("?" if tag == UNKNOWN else TAGS[tag] for tag in tags)


def test_a_trained_tagger_finds_what_the_ontology_does_not_list(trained, tmp_path):
    finder = create_finder(vocabulary(tmp_path, "edam"), "Cheese", FinderSettings(model=trained))
    assert finder.tagger_class == "Cheese"
    assert texts_found(finder, "We ate brie and saw rain.") == ["brie"]
    assert Tagger(trained).has_seen(EXAMPLES[0].text)
    assert not Tagger(trained).has_seen("We ate brie.")


def test_it_runs_without_torch(trained, tmp_path):
    (tmp_path / "note.txt").write_text("We saw milk and goat cheese.")
    (tmp_path / "terms.tsv").write_text("id\tlabel\nT:1\tblue cheese\n")
    files = (tmp_path / "note.txt", "--ontology", tmp_path / "terms.tsv", "--tagger", trained)
    out = curator_without_torch("link", *files, "--find", "--method", "sieve")
    assert [json.loads(line)["text"] for line in out.splitlines()] == ["goat cheese"]


def test_a_corpus_says_nothing_of_the_classes_that_it_does_not_mark(base):
    cheese = TaggedCorpus([marked("a", "we ate [goat cheese]")], {"Thing": "cheese"}, passes=1)
    weather = TaggedCorpus([marked("b", "[rain] .")], {"Thing": "weather"}, passes=1)
    tags = {tuple(map(spelt, e.tags.T)) for e in read(TaggerPlan([cheese, weather]), base)}
    assert tags == {("OOBE", "????"), ("??", "SO")}


def test_an_ontology_s_names_stand_in_for_mentions(base, tmp_path):
    corpus = TaggedCorpus([marked("a", "we ate [brie] .")], {"Thing": "cheese"}, passes=40)
    names = StandIns(vocabulary(tmp_path, "goat cheese"), "cheese", share=0.5)
    tags = {spelt(each.tags[:, 0]) for each in read(TaggerPlan([corpus], [names]), base)}
    assert tags == {"OOSO", "OOBEO"}


def test_held_out_documents_are_not_read(base):
    corpus = TaggedCorpus(EXAMPLES, {"Cheese": "cheese"}, held_out=1)
    assert read(TaggerPlan([corpus]), base) == []


def test_unfinished_documents_teach_nothing(base, tmp_path):
    plan = plan_for([marked("a", "We ate [brie].", finished=False)])
    with pytest.raises(CuratorError, match="nothing to learn from"):
        train_finder(plan, tmp_path, base)


@pytest.mark.parametrize("text", ["[[corpus]", "[[corpus]]\nfiles = 1", ""])
def test_a_faulty_plan_is_refused(text, tmp_path):
    (tmp_path / "plan.toml").write_text(text)
    with pytest.raises(InputError, match=r"plan\.toml"):
        read_tagger_plan(tmp_path / "plan.toml")
