import matplotlib
import pytest
from matplotlib.figure import Figure


@pytest.fixture
def ax():
    """Axes that must render without a warning, and leave Matplotlib's settings as they were."""
    settings, figure = matplotlib.rcParams.copy(), Figure(layout="constrained")
    yield figure.add_subplot()
    figure.draw_without_rendering()
    assert dict.items(matplotlib.rcParams) == dict.items(settings)
