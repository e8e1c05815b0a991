from seqsim.engine.board.geometry import Geometry
from seqsim.games.spec import BoardPlan
from seqsim.report.charts.games import board_map


def test_a_map_shows_each_face_as_text_with_its_value():
    board = BoardPlan(Geometry(1, 3, 3), [["$x^$", "New York City", "**"]], frozenset({2}))
    figure = board_map(board, [0, 2.5, 12.34], title="Map", note="")
    figure.draw_without_rendering()
    shown = [text.get_text() for text in figure.axes[0].texts]
    assert shown == ["$x^$", "0.0", "New York\nCity", "2.5", "**", "12.3"]
