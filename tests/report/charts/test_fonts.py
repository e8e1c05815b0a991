from seqsim.report.charts import style
from seqsim.report.charts.style import MAIN_FONT, font_cautions, fonts_for


def test_another_font_is_found_for_what_the_main_one_lacks():
    assert fonts_for("Zoë ♥") == [MAIN_FONT]
    assert len(fonts_for("a ⌖")) == 2  # matplotlib's own STIX has it.
    assert font_cautions(["Zoë ♥", "⌖"]) == []


def test_one_line_says_that_no_font_has_a_character():
    [caution] = font_cautions(["a\U000e0fff", "b\U000e0ffe"])
    assert "U+E0FFF" in caution


def test_a_font_that_is_newer_than_matplotlibs_list_is_found(monkeypatch):
    installed = [font.fname for font in style.fontManager.ttflist if font.name.startswith("STIX")]
    listed = [font for font in style.fontManager.ttflist if font.name == MAIN_FONT]
    monkeypatch.setattr(style.fontManager, "ttflist", listed)
    monkeypatch.setattr(style, "findSystemFonts", lambda: installed)
    monkeypatch.setattr(style, "_add_new_fonts", style._add_new_fonts.__wrapped__)
    assert style._font_with.__wrapped__("⌖").startswith("STIX")
