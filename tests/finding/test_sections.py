import pytest

import curator_app
from curator_app.errors import CuratorError
from tests.corpus.test_credits import JATS
from tests.review.tiny import write_vocabulary


@pytest.mark.parametrize("method", ["dictionary", "learning"])
def test_only_the_chosen_sections_are_searched(tmp_path, method):
    (tmp_path / "paper.xml").write_text(JATS.replace("Ann Marsh", "A marsh"), "utf-8")
    terms = write_vocabulary(tmp_path / "terms.obo", {"T:1": "marsh", "T:2": "straw"})
    with curator_app.Project.new(tmp_path / "p.curator") as project:
        project.add_ontology(terms, types=["Habitat"])
        project.import_(tmp_path / "paper.xml")

        def found(**options):
            project.find(method=method, lean="miss-less", tagger_class="none", **options)
            return {mention["text"] for mention in project.mentions()}

        assert found() == {"straw"}
        assert found(sections=["Abstract, acknowledgments"]) == found() == {"marsh"}
        assert found(sections="all") == {"marsh", "straw"}
        assert found(sections="default") == {"straw"}
        with pytest.raises(CuratorError):
            found(sections="methods")
