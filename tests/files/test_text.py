import pytest

from curator_app.files.text import decode, decode_head, numbered_lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_decoded_with_its_line_ends_untouched(encoding):
    assert decode("Comté\r\n“aged”".encode(encoding)) == "Comté\r\n“aged”"


def test_an_empty_file_is_empty_text_and_logs_nothing(caplog):
    assert (decode(b""), decode(b"\xef\xbb\xbf"), caplog.records) == ("", "", [])


def test_a_head_cut_inside_a_character_is_still_utf8():
    assert decode_head("\ufeffComté, à".encode()[:-1]).startswith("Comté")


def test_only_real_line_ends_end_a_line():
    lines = numbered_lines("a\fb\u2028c\r\n\nd\re\n")
    assert list(lines) == [(1, "a\fb\u2028c"), (3, "d"), (4, "e")]
