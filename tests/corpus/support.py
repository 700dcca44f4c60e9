from curator_app.corpus import Document, Mention, read_documents, write_documents
from curator_app.corpus.model import text_under
from curator_app.notices import Notices


def save(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)


def load(folder, files, *given, **options):
    """Save `files`, read those `given` (or else the folder), and give documents and notices."""
    save(folder, files)
    notices = Notices()
    paths = [folder / name for name in given] or [folder]
    return read_documents(paths, notices=notices, **options), notices.items


def export(documents, out, format, **options):
    """Gives the messages of the export's report."""
    notices = Notices()
    write_documents(documents, out, format, notices=notices, **options)
    return [notice.message for notice in notices.items]


def found(documents):
    return [(each.text, each.concepts) for document in documents for each in document.mentions]


def places(notices):
    return [(notice.kind, notice.line) for notice in notices]


def mention(text, *spans, type="Disease", **fields):
    return Mention(spans, text_under(text, spans), type, **fields)


def document(text, *spans, id="d", **fields):
    return Document(id, text, (mention(text, *spans, **fields),))


def facts(documents):
    """What every format must give back, in an order that does not depend on file names."""
    return sorted(
        (document.id, each.spans, each.type, each.concepts, each.no_concept)
        for document in documents
        for each in document.mentions
    )
