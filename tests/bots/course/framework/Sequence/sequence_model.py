from types import SimpleNamespace

from seqsim.games.rulebook import load_rules

FACES = {
    (row, column): card.replace("10", "t").lower()
    for row, cards in enumerate(load_rules().board)
    for column, card in enumerate(cards)
}


def _player(seat):
    own, other = ("rX", "bO") if seat % 2 == 0 else ("bO", "rX")
    trace = SimpleNamespace(action_reward=[])
    player = SimpleNamespace(id=seat, hand=[], agent_trace=trace, last_action=None, trade=False)
    player.colour, player.seq_colour, player.opp_colour = *own, other[0]
    player.score, player.completed_seqs, player.seq_orientations = 0, 0, []
    return player


class SequenceGameRule:
    def __init__(self, players):
        self.players = players

    def initialGameState(self):  # noqa: N802
        spaces = [cell for cell, card in FACES.items() if card != "**"]
        chips = [["_" if (r, c) in spaces else "#" for c in range(10)] for r in range(10)]
        board = SimpleNamespace(chips=chips, empty_coords=spaces, new_seq=False)
        board.plr_coords = {"r": [], "b": []}
        agents = list(map(_player, range(self.players)))
        return SimpleNamespace(deck=SimpleNamespace(cards=[]), board=board, agents=agents)

    def getLegalActions(self, state, seat):  # noqa: N802
        me, board = state.agents[seat], state.board

        def cells_for(card):
            if card in ("js", "jh"):
                return [(r, c) for r, c in FACES if board.chips[r][c] == me.opp_colour]
            return [cell for cell in board.empty_coords if card in ("jd", "jc", FACES[cell])]

        dead = [card for card in me.hand if card[0] != "j" and not cells_for(card)]
        if dead and not me.trade:
            choices = [("trade", card, taken, None) for card in dead for taken in board.draft]
            choices.append(("trade", None, None, None))
        else:
            choices = [
                ("remove" if card in ("js", "jh") else "place", card, taken, cell)
                for card in me.hand
                for cell in cells_for(card)
                for taken in board.draft
            ]
        keys = ("type", "play_card", "draft_card", "coords")
        return [dict(zip(keys, choice, strict=True)) for choice in choices]
