"""Names and describes rules by how they differ from an edition."""

import re
from collections.abc import Mapping
from typing import Any

from seqsim.games.editions import editions, editions_of, load_edition, rules_type
from seqsim.rules.model import MAX_NAME, Rules
from seqsim.rules.toml_file import toml_value
from seqsim.wording import counted, listed

_LABELS = ("name", "about")
_LONGEST_VALUE_SHOWN = 24
_MOST_CHANGES_IN_NAME = 3
_CHANGES_IN_NAME = re.compile(r" \((\d+ changes|(another \w+|\w+(\.[^=]+)?=.*?)(, .+)?)\)$")


def describe(rules: Rules) -> str:
    """A few lines on what the rules are, and how they differ from the nearest edition."""
    keys = rules.as_keys()
    lines = [f"{rules.name}: {rules.about}" if rules.about else rules.name]
    lines.append(f"Players: {listed(rules.player_counts, 'or')}.")
    if "board" in keys:
        lines.append(f"Board: {len(keys['board'])} rows by {len(keys['board'][0])} columns.")
    lines += [*rules.remarks.account, *rules.summary()]
    nearest = min(
        editions_of(rules.game),
        key=lambda edition: (
            len(_differences(keys, edition.as_keys())),
            edition.name != rules.name,
        ),
    )
    if differences := _differences(keys, nearest.as_keys()):
        lines.append(f"Differs from {nearest.name} in: {', '.join(differences)}.")
    elif nearest.name != rules.name:
        lines.append(f"Plays the same as {nearest.name}.")
    return "\n".join(lines + rules.notices())


def differences_in_play(rules: Rules, others: Rules) -> list[str]:
    """What rules have that others of the same game do not, leaving names aside."""
    return _differences(rules.as_keys(), others.as_keys())


def with_changes_named(
    rules: Rules, source: Mapping[str, Any], changed: Mapping[str, Any]
) -> Rules:
    """Adds to the name whatever differs from the edition or file that goes by it."""
    keys = rules.as_keys()
    # A printed file's name lists its changes, and may have been edited since.
    name = _CHANGES_IN_NAME.sub("", rules.name)
    if name.casefold() in editions():
        rules = rules.model_copy(update={"name": name})
        differences = _differences(keys, load_edition(name.casefold()).as_keys())
    elif rules.name == source["name"]:
        touched = {key: value for key, value in keys.items() if changed[key] != source[key]}
        differences = _differences(touched, source)
    else:
        differences = []
    if not differences:
        return rules
    if len(differences) > _MOST_CHANGES_IN_NAME:
        differences = [counted(len(differences), "change")]
    name = f"{rules.name} ({', '.join(differences)})"[:MAX_NAME]
    # An edition's sentence about itself may no longer be true.
    is_stale = any(rules.about == edition.about for edition in editions_of(rules.game))
    return rules.model_copy(update={"name": name, "about": "" if is_stale else rules.about})


def _differences(keys: Mapping[str, Any], reference: Mapping[str, Any]) -> list[str]:
    labels = (*_LABELS, *rules_type(reference["game"]).keys_for_another_board)
    return [
        _difference(key, value, reference.get(key))
        for key, value in keys.items()
        if key not in labels and value != reference.get(key)
    ]


def _difference(key: str, value: object, before: object) -> str:
    if isinstance(value, dict) and isinstance(before, dict) and value.keys() >= before.keys():
        entries = [entry for entry in value if value[entry] != before.get(entry)]
        if len(entries) <= _MOST_CHANGES_IN_NAME:
            return ", ".join(f"{key}.{entry}={value[entry]}" for entry in entries)
    shown = toml_value(value).replace('"', "").replace(" ", "")
    return f"{key}={shown}" if len(shown) <= _LONGEST_VALUE_SHOWN else f"another {key}"
