"""The charts, and the look that they share."""

import sys

# Two fifths of matplotlib's import go on writing docstrings, which nobody can ask a command for.
if "seqsim.cli.app" in sys.modules:
    from matplotlib import artist

    vars(artist)["kwdoc"] = lambda _: ""
    artist.Artist._update_set_signature_and_docstring = lambda *_: None  # type: ignore[attr-defined]  # noqa: SLF001
