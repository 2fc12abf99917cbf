import pytest

from bot.boardfile.decoding import plain_text
from bot.boardfile.sheets import Row, find_sheet


def sheet_in(source):
    return find_sheet(plain_text(source), lambda cells: "task" in cells)


@pytest.mark.parametrize("delimiter", ",;\t")
def test_rows_keep_their_lines_below_a_title(delimiter):
    text = 'Book club\r\ntile,task\r\n1,"Read\r\naloud"\r\n,\r\n2,Café'.replace(",", delimiter)
    sheet = sheet_in(text.encode("cp1252"))
    assert (sheet.above, sheet.header) == (["Book club"], Row(2, ["tile", "task"]))
    assert sheet.rows == [Row(3, ["1", "Read\naloud"]), Row(6, ["2", "Café"])]


def test_a_markdown_table():
    sheet = sheet_in(b'| tile | task |\n|---|:--|\n| 1 | "Hop \\| skip |')
    assert [(row.line, row.cells[:2]) for row in sheet.rows] == [(3, ["1", '"Hop | skip'])]


def test_text_with_no_header_is_no_sheet():
    assert sheet_in(b"Read, then write") is None
