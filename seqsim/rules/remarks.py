"""What a person should be able to learn about how their files were read."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Remarks:
    """All remarks compare equal, so that the same rules from different files do too."""

    account: tuple[str, ...] = field(default=(), compare=False)  # Told when asked for.
    doubts: tuple[str, ...] = field(default=(), compare=False)  # Told whenever the rules are used.

    def __add__(self, other: "Remarks") -> "Remarks":
        return Remarks(self.account + other.account, self.doubts + other.doubts)
