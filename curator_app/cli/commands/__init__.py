"""One thin module per command."""

from curator_app.cli.commands import (
    accept,
    check,
    decide,
    documents,
    download,
    evaluate,
    export,
    export_encoder,
    fetch,
    find,
    guidelines,
    history,
    import_documents,
    indicators,
    link,
    merge,
    new,
    ontology,
    propose,
    relate,
    relation,
    report,
    restore,
    sheet,
    simulate,
    split,
    statements,
    terms,
    train,
    undo,
    values,
    window,
)

# In the order of the work, which is the order of `--help`.
COMMANDS = (
    window, new, download, ontology, import_documents, fetch, documents, sheet, values, find,
    propose, accept, relation, statements, decide, guidelines, terms, undo, history, split, merge,
    report, export, check, restore, link, relate, evaluate, indicators, simulate, train,
    export_encoder,
)  # fmt: skip
