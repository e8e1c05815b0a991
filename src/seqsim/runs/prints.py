"""What a run keeps of its bots' prints: beside their moves, and in a log for each entrant."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from seqsim.bots.processes.printed import shown
from seqsim.plans.plan import Plan, file_stems
from seqsim.plans.played import Print

MOST_PRINTED = 5_000_000  # Characters of each entrant's log.
_LAST_WORDS = 500  # What is kept of a forfeit's prints, even after that.
_LEFT_OUT = f"(left out: this bot has printed more than {MOST_PRINTED:,} characters in the run)"


class PrintKeeper:
    """Each entrant has a cap of its own, so that none can crowd out another."""

    def __init__(self, plan: Plan, folder: Path | None) -> None:
        self._plan = plan
        self._logs = (
            [folder / f"{stem}.log" for stem in file_stems(plan).values()] if folder else []
        )
        self._used = Counter(
            {n: it.stat().st_size for n, it in enumerate(self._logs) if it.exists()}
        )

    def log_imports(self, by_hash: Mapping[str, str]) -> None:
        """Starts each new log with what its bot printed as it was imported."""
        for number, entrant in enumerate(self._plan.entrants):
            text = "".join(by_hash.get(member.hash, "") for member in entrant.members)
            if text and not self._used[number]:
                self._write({number: [_lines("on import", text)]})

    def kept(self, prints: Iterable[Print]) -> list[Print]:
        """Logs some prints, and gives what is to be stored of them."""
        kept, told, logged = [], set(), defaultdict(list)
        for each in prints:
            has_room = self._used[each.entrant] < MOST_PRINTED
            if has_room or (each.warning and self._used[each.entrant] < 2 * MOST_PRINTED):
                text = "\n".join(filter(None, (each.text * has_room, each.warning)))
                lines = _lines(f"game {each.game}, turn {each.turn + 1}", text)
                self._used[each.entrant] += len(lines)
                is_full = has_room and self._used[each.entrant] >= MOST_PRINTED
                logged[each.entrant].append(lines + f"{_LEFT_OUT}\n" * is_full)
                kept.append(each._replace(text=text))
            elif each.is_last:
                kept.append(each._replace(text=each.text[-_LAST_WORDS:]))
            elif (each.game, each.entrant) not in told:
                told.add((each.game, each.entrant))
                kept.append(each._replace(text=_LEFT_OUT))
        self._write(logged)
        return kept

    def _write(self, by_entrant: Mapping[int, list[str]]) -> None:
        for entrant, lines in by_entrant.items() if self._logs else ():
            with suppress(OSError):  # Failing to log never stops a run.
                self._logs[entrant].parent.mkdir(exist_ok=True)
                with self._logs[entrant].open("a", encoding="utf-8") as log:
                    log.writelines(lines)


def _lines(when: str, text: str) -> str:
    lines = (it if it.isprintable() else shown(it, len(it)) for it in text.splitlines())
    return "".join(f"{when}: {line}\n" for line in lines)
