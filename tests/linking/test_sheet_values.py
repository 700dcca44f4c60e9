import pytest

from curator_app.corpus.model import Document, Mention
from curator_app.linking.method import Context, Method, Proposal, Ranking, Settings
from curator_app.linking.sheet_values import SheetValues
from curator_app.ontology import open_ontology


class Recorder(Method):
    """Prefers the concept whose whole name is in the document."""

    name = "recorder"

    def __init__(self, ontology):
        super().__init__(ontology, Settings(), Context())
        self.ranked = []

    def rank(self, document, k=10):
        self.ranked.append(document.text)
        names = ["mastitis", "bovine mastitis"][:: -1 if "bovine" in document.text else 1]
        proposals = (Proposal(name, name, name, 1) for name in names)
        return [Ranking.first_of(proposals)]


def row(number, value, other, *concepts):
    mention = Mention(((0, len(value)),), value, "disease", concepts)
    cells = {"disease": value, "other": other, "n": f"S{number}"}
    return Document(f"s:{number}", "\t".join(cells.values()), (mention,), cells=cells)


@pytest.fixture
def method(tmp_path):
    (tmp_path / "terms.tsv").write_text("id\tname\nD:1\tmastitis\n")
    return SheetValues(Recorder(open_ontology(tmp_path / "terms.tsv")))


def test_a_value_is_ranked_once_and_again_only_for_a_context_that_bears_on_it(method):
    hosts = ["goat", "Bovine", "human", "bovine calf", "sheep"] * 20
    rankings = method.rank_all([row(n, "mastitis", host) for n, host in enumerate(hosts)])
    assert method.method.ranked == ["mastitis", "mastitis\tbovine"]
    assert [each.predicted[0] for (each,) in rankings[:3]] == [
        "mastitis", "bovine mastitis", "mastitis",
    ]  # fmt: skip


def test_a_cell_that_spells_out_the_value_is_its_context(method):
    method.rank(row(1, "BM", "bovine mastitis (BM)"))
    assert method.method.ranked[-1] == "BM\tbovine mastitis (BM)"


def test_a_missing_value_has_no_answer_until_somebody_gives_it_one(method):
    (ranking,) = method.rank(row(1, "NA", ""))
    assert ranking.proposals and not ranking.predicted
    method.remember([row(2, "NA", "", "sodium")])
    assert method.rank(row(1, "NA", ""))[0].predicted
