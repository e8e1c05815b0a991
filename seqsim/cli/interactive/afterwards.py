"""What a person is offered once the game is over."""

from rich.console import Console

from seqsim.api.interactive import InteractiveGame
from seqsim.api.result import print_result
from seqsim.cli.interactive.asking import NO, QUIT, YES, ask, is_typed
from seqsim.rules.cards import folded
from seqsim.shell import command


def after_game(game: InteractiveGame, console: Console) -> None:
    """Offers the review, and to save the game. A program at the end of a pipe is not asked."""
    if game.out:
        _save(game, console)
    if not is_typed():
        if not game.out:
            console.print("To keep a game for seqsim review, play it with --out.")
        return
    if _wants(console, "See a review of the game?"):
        from seqsim.api.saved_game import review_of  # No game should wait for its imports.

        console.print()
        print_result(console, review_of(game))
        console.print()
    if not game.out and _wants(console, "Save the game?"):
        _save(game, console)


def _wants(console: Console, question: str) -> bool:
    """Asks until the answer is clear, since a slip of the finger would lose the game for good."""
    while (answer := ask(console, f"{question} (y/n)")) is not None:
        if folded(answer) in (*YES, *NO, *QUIT):
            return folded(answer) in YES
    return False


def _save(game: InteractiveGame, console: Console) -> None:
    from seqsim.api.saved_game import save_game

    again = command("review", save_game(game, game.out), "0")
    console.print(f"Saved. To review it later: {again}", soft_wrap=True)
