"""What the page says of the corpora themselves, and of the worked examples of Awan et al."""

from __future__ import annotations

from pathlib import Path

from benchmarks.papers.corpora import BENCHMARKS, SPECIES, load, read_part
from benchmarks.papers.plan import Run
from benchmarks.papers.runner import Result, model_for
from curator_app.corpus import Document, Mention
from curator_app.evaluation.indicators import corpus_indicators
from curator_app.evaluation.scored import examples_in
from curator_app.linking.method import Context, Settings
from curator_app.linking.methods import create_method
from curator_app.linking.retrieval.bm25_index import Bm25Index
from curator_app.linking.text.spelling import normalized

ASPERGILLUS_TAXA = (162425, 41734, 1810908, 463277, 1898863, 38812, 523898, 202207, 591996, 245251)
COMMON_NAMES = ("Children", "Child", "Fire ant", "Asian rice")


def corpus_facts(data: Path) -> Result:
    indicators, parts = {}, {}
    for name in ("bb4", "ncbi"):
        benchmark = BENCHMARKS[name]
        training, scored = (
            examples_in(read_part(data, paths, benchmark.types, None))
            for paths in (benchmark.training, (benchmark.scored,))
        )
        indicators[name] = corpus_indicators(training, scored)
    for name in SPECIES:
        paths = (*BENCHMARKS[name].training, BENCHMARKS[name].scored)
        splits = [read_part(data, (path,), (), None) for path in paths]
        parts[name] = {
            "documents": list(map(len, splits)),
            "texts": [len({normalized(text) for text, _ in examples_in(each)}) for each in splits],
        }
    taxonomy = load(data, "s800").ontology
    top_ten = taxonomy.ids.take(Bm25Index(taxonomy).top("aspergillus nidulans", 10)[0])
    published = [f"NCBITaxon:{number}" for number in ASPERGILLUS_TAXA]
    aspergillus = {
        "first": top_ten[0],
        "in_taxonomy": sum(taxon in taxonomy for taxon in published),
        "in_top_ten": len(set(top_ten) & set(published)),
    }
    return {"indicators": indicators, "parts": parts, "aspergillus": aspergillus}


def common_names(run: Run, data: Path, context: Context) -> Result:
    """The run's answer to each of the four names in table 4 of Awan et al. (2023)."""
    ontology = load(data, run.benchmark).ontology
    model, _ = model_for(run, data, Settings(), context)
    method = create_method(run.method, ontology, Settings(model), context)
    answers = {}
    for text in COMMON_NAMES:
        (ranking,) = method.rank(Document("", text, (Mention(((0, len(text)),), text, "Species"),)))
        named = (f"{each.label} ({each.id.partition(':')[2]})" for each in ranking.proposals)
        answers[text] = next(named, "nothing")
    return answers
