"""Cells as people type them."""

import pytest

from seqsim.errors import InputError
from seqsim.rules.cards import cell_name, parse_cell


def test_cells_are_named_as_in_a_spreadsheet():
    assert [cell_name(3, 2), cell_name(15, 15), cell_name(0, 26)] == ["C4", "P16", "AA1"]
    assert parse_cell(" c4 ", 10, 10) == (3, 2)
    assert parse_cell("G6", 6, 7) == (5, 6)


@pytest.mark.parametrize("text", ["", "4C", "A0", "A7", "H1", "A1B", "A" + "9" * 5000])
def test_other_text_is_refused_with_the_extent_of_the_board(text):
    with pytest.raises(InputError, match="A1 to G6"):
        parse_cell(text, 6, 7)
