"""Every public helper of every game refuses a number that is not a whole one, or is too large."""

import inspect

import pytest

import seqsim
import seqsim.dice
import seqsim.ten_card
from seqsim.kernels.jit import compiled_form


@pytest.mark.parametrize(
    ("module", "rules"), [(seqsim, "classic"), (seqsim.dice, "dice"), (seqsim.ten_card, "ten-card")]
)
def test_helpers_refuse_what_is_no_index(module, rules):
    position, tried = seqsim.Position(rules), 0
    given = {"view": position.view, "move": position.legal_moves()[0]}
    for name in module.__all__:
        helper = getattr(module, name)
        function = kernel.function if (kernel := compiled_form(helper)) else helper
        parameters = inspect.signature(function).parameters if inspect.isfunction(function) else {}
        if next(iter(parameters), None) != "view":
            continue
        for wrong in (key for key, each in parameters.items() if each.annotation in (int, "int")):
            for value in (3.7, 2**70):
                arguments = [value if key == wrong else given.get(key, 0) for key in parameters]
                with pytest.raises(ValueError, match=r"\w"):
                    helper(*arguments)
                tried += 1
    assert tried >= 10
