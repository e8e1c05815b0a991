from seqsim.report.charts.style import MAIN_FONT, font_cautions, fonts_for


def test_another_font_is_found_for_what_the_main_one_lacks():
    assert fonts_for("Zoë ♥") == [MAIN_FONT]
    assert len(fonts_for("a ⌖")) == 2  # matplotlib's own STIX has it.
    assert font_cautions(["Zoë ♥", "⌖"]) == []


def test_one_line_says_that_no_font_has_a_character():
    [caution] = font_cautions(["a\U000e0fff", "b\U000e0ffe"])
    assert "U+E0FFF" in caution
