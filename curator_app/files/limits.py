"""How large and how deep an input may be. Each limit lies well above real use."""

from __future__ import annotations

from curator_app.errors import InputError

MIB = 1 << 20
GIB = 1 << 30

MAX_FILE_BYTES = 2 * GIB
MAX_UNPACKED_BYTES = 8 * GIB
MAX_FILES = 1_000_000
MAX_ARCHIVE_DEPTH = 6
# Corpora and taxonomies pack 4 to 20 times; a bomb packs 1,000 times or more.
MAX_EXPANSION = 300
EXPANSION_IS_FREE_UP_TO = 32 * MIB

MAX_NESTING = 200
MAX_DOCUMENT_CHARACTERS = 50_000_000
MAX_MENTION_CHARACTERS = 10_000
MAX_SKIPPED_IN_DOCUMENT = 2_000_000
MAX_FILLER_CHARACTERS = 500_000_000
MAX_TABLE_ROWS = 5_000_000
MAX_TABLE_COLUMNS = 1_000
MAX_GENES = 1_500_000


def past_limit(file: object, what: str, line: int | None = None) -> InputError:
    """The refusal of an input; `what` says what it has, as in "has more than 5 rows"."""
    return InputError(file, f"{what}, which is past Curator's limit. Split it up.", line)


def check_file_size(file: object, size: int) -> None:
    """Refuse a file that is too large."""
    if size > MAX_FILE_BYTES:
        raise past_limit(file, f"is larger than {MAX_FILE_BYTES // GIB} GiB")


def check_expansion(file: object, packed: int, unpacked: int) -> None:
    """Refuse an archive that grows too much as it is unpacked."""
    if unpacked > max(EXPANSION_IS_FREE_UP_TO, packed * MAX_EXPANSION):
        raise InputError(
            file,
            f"unpacks to more than {MAX_EXPANSION} times its size, which is past Curator's limit "
            "for archives. If you trust it, unpack it yourself and give the result.",
        )
