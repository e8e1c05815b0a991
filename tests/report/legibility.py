"""What every chart must be for a phone to show it."""

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from seqsim.report.charts.style import chart_style

LEAST_POINTS = 10  # A page on a phone shows a point as a pixel.


@chart_style()
def assert_legible(figure):
    """No text is small, and no title, note, label or legend runs off the picture."""
    FigureCanvasAgg(figure).draw()
    texts = [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]
    assert min(text.get_fontsize() for text in texts) >= LEAST_POINTS, figure.get_label()
    labels = [label for axes in figure.axes for label in (axes.xaxis.label, *axes.texts)]
    for each in (*figure.texts, *figure.legends, *labels):
        box = each.get_window_extent()
        assert 0 <= box.x0 <= box.x1 <= figure.bbox.x1, (figure.get_label(), each)
