import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from scipy.spatial.distance import cdist, pdist
from sklearn.neighbors import KNeighborsClassifier

from tests.report.samples import HOSTILE, blobs
from widthwise import (
    CertifiedClassifier,
    DistanceSpace,
    HalfSpaceClassifier,
    MaxWidthClassifier,
    NotApplicableError,
    geometry,
    report,
)
from widthwise.report.item_map import ItemMap
from widthwise.space.training import read_training

X, Y = blobs(["a", "b"], 200, spread=1.5)
LINE = HalfSpaceClassifier().fit([[0], [10]], ["low", "high"])
# Widths 10, 6, 6, 2 and 0. The third and the last are wrong.
PROBES, TRUTH = [[0], [2], [8], [6], [5]], ["low", "low", "low", "high", "low"]


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def outlined(ax):
    return np.concatenate([each.get_offsets().data for each in ax.collections if each.get_linewidth()[0]])


def test_class_errors_on_given_items_are_measurements_alone(ax):
    assert report.plot_class_errors(LINE, PROBES, TRUTH, ax=ax) is ax
    assert [label.get_text() for label in ax.get_yticklabels()] == ["high", "low"]
    assert [bar.get_width() for bar in ax.patches] == [0, 0.5]
    assert [note.get_text() for note in ax.texts] == ["0 of 1", "2 of 4"]
    assert legend(ax) == ["measured"]


def test_a_holdout_of_any_classifier_shows_each_class_certificate(ax):
    model = CertifiedClassifier(KNeighborsClassifier(), random_state=0).fit(X, Y)
    report.plot_class_errors(model, delta=0.1, ax=ax)
    assert list(ax.lines[0].get_xdata()) == [each.bound for each in model.class_certificates(0.1).values()]
    assert legend(ax) == ["measured", "certified at 90%"]


def test_labels_are_matched_by_id(ax):
    ids = list("vwxyz")
    report.plot_class_errors(
        LINE, pd.DataFrame(PROBES, ids), pd.Series(TRUTH, ids).iloc[[1, 2, 3, 4, 0]], ax=ax
    )
    assert [bar.get_width() for bar in ax.patches] == [0, 0.5]


def test_a_wrong_answer_of_width_zero_is_on_the_left(ax):
    report.plot_margins(LINE, PROBES, TRUTH, ax=ax)
    wrong, right = (patch.get_data() for patch in ax.patches)
    assert wrong.edges[1:][wrong.values > 0].tolist() == [-6, 0]
    assert right.edges[:-1][right.values > 0].tolist() == [2, 6, 10]
    assert legend(ax) == ["2 wrong", "3 right"]


def test_equal_widths_are_answered_together(ax):
    report.plot_error_by_share(LINE, PROBES, TRUTH, ax=ax)
    assert ax.lines[0].get_xydata().tolist() == [[0.2, 0], [0.6, 1 / 3], [0.8, 1 / 4], [1, 2 / 5]]
    assert legend(ax) == ["measured, not certified"]


def test_a_sure_width_is_the_one_certified_point(ax):
    model = CertifiedClassifier(HalfSpaceClassifier(), random_state=0).fit(X, Y)
    sure = model.sure_width(0.4)
    report.plot_error_by_share(model, X, Y, sure=sure, ax=ax)
    assert ax.lines[1].get_xydata().tolist() == [[sure.share, 0.4]]


def test_bounds_round_up_and_a_vacuous_one_says_so(ax):
    model = HalfSpaceClassifier(DistanceSpace.from_items(X[:60])).fit(range(50), Y[:50])
    report.plot_bounds(model, ax=ax)
    notes = dict(zip(model.certificate_methods_, (note.get_text() for note in ax.texts), strict=True))
    assert notes["half-space-width"] == notes["covering-width"] == "vacuous"
    assert 0 <= float(notes["finite-class"].strip("≤ %")) - 100 * model.certificate().bound < 0.1


@pytest.mark.parametrize("setting", ["items", "precomputed", "closed"])
def test_the_map_of_a_plane_is_that_plane_with_the_prototypes_outlined(ax, setting):
    metric, items = {
        "items": ("euclidean", X),
        "precomputed": ("precomputed", cdist(X, X)),
        "closed": (DistanceSpace.from_items(X), np.arange(150)),
    }[setting]
    model = CertifiedClassifier(HalfSpaceClassifier(metric), random_state=0).fit(items, Y[: len(items)])
    report.plot_map(model, items, Y[: len(items)], ax=ax)
    mapped, real = pdist(np.concatenate([each.get_offsets().data for each in ax.collections])), pdist(X)
    np.testing.assert_allclose(np.sort(mapped) * real.max(), np.sort(real), atol=1e-6)
    np.testing.assert_allclose(pdist(outlined(ax)) * real.max(), pdist(X[model.prototypes_]), atol=1e-6)
    assert ("no label" in legend(ax)) == (setting == "closed")


def test_a_map_of_many_items_takes_few_distances_and_keeps_what_is_rare():
    calls = []
    items = read_training(range(100_000), None, lambda x, y: calls.append(x) or abs(x - y), None)
    labels = np.full(100_000, None)
    labels[:10] = "rare"
    found = ItemMap.of(items.distances, labels, np.array([50, 60_000]))
    assert len(calls) == len(found.points) ** 2 <= 2500
    assert (found.is_prototype.sum(), pd.notna(found.labels).sum()) == (2, 10)


@pytest.mark.parametrize("scale", [0, 1e-300, 1e300])
def test_any_distances_have_a_map(scale):
    matrix = scale * np.random.default_rng(0).normal(size=(9, 9))
    found = ItemMap.of(DistanceSpace(matrix).distances, np.arange(9), np.array([0]))
    assert np.isfinite(found.points).all()
    assert (found.fidelity is None) == (scale == 0)


@pytest.mark.parametrize("plot", ["plot_map", "plot_class_errors"])
def test_labels_stay_text_in_a_legend_and_on_an_axis(ax, plot):
    items, labels = blobs(HOSTILE, 50)
    getattr(report, plot)(MaxWidthClassifier(min_width=0.1).fit(items, labels), items, labels, ax=ax)
    texts = {*legend(ax), *(label.get_text() for label in ax.get_yticklabels())}
    assert {r"$\frac{a$", "_hidden", r"\u732b\u202e"} <= texts
    assert 5 < max(text.count("W") for text in texts) < 12


def test_many_classes_are_cut_and_the_plot_says_so(ax):
    items, labels = blobs(range(50), 200)
    report.plot_class_errors(KNeighborsClassifier().fit(items, labels), items, labels, ax=ax)
    assert len(ax.patches) == 20
    assert "20 of 50 classes" in ax.get_xlabel()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: report.plot_class_errors(LINE), ValueError, "Pass X and y"),
        (lambda: report.plot_class_errors(LINE, PROBES), ValueError, "Pass both"),
        (lambda: report.plot_margins(LINE, PROBES, TRUTH[1:]), ValueError, "4 labels for 5 items"),
        (lambda: report.plot_margins(LINE, PROBES, range(5)), ValueError, "Text never equals a number"),
        (lambda: report.plot_margins(LINE, PROBES, [None, *TRUTH[1:]]), ValueError, "missing labels"),
        (lambda: report.plot_margins(KNeighborsClassifier(), X, Y), TypeError, "has widths"),
        (lambda: report.plot_map(KNeighborsClassifier().fit(X, Y), X, Y), TypeError, "has prototypes"),
        (lambda: report.plot_map(LINE, PROBES, TRUTH), ValueError, "was fitted on"),
        (lambda: report.plot_bounds(MaxWidthClassifier(min_width=1).fit(X, Y)), NotApplicableError, "wrap"),
        (lambda: report.plot_distances(cdist(X, X)), TypeError, "Expected a DistanceSpace"),
        (lambda: report.plot_distances(DistanceSpace([[0]])), ValueError, "only one item"),
        (lambda: report.plot_pseudo_rank(DistanceSpace(np.zeros((3, 3)))), ValueError, "equally far"),
        (lambda: report.plot_pseudo_rank(DistanceSpace([1, 2, 3]), max_items=1), ValueError, "max_items"),
        (lambda: report.plot_covering_numbers(DistanceSpace([1, 2, 3]), []), ValueError, "one radius"),
    ],
)
def test_a_refusal_names_its_cause_and_opens_no_figure(call, error, message):
    with pytest.raises(error, match=message):
        call()
    assert not pyplot.get_fignums()


def test_distances_in_even_steps_get_a_bar_each(ax):
    report.plot_distances(DistanceSpace.from_items([[0], [0.1], [0.2], [0.3]]), ax=ax)
    shares, edges, _ = ax.patches[0].get_data()
    np.testing.assert_allclose(shares, [3 / 6, 2 / 6, 1 / 6])
    np.testing.assert_allclose(edges, [0.05, 0.15, 0.25, 0.35])


def test_covers_lie_between_their_bounds(ax):
    space = DistanceSpace.from_items(X)
    report.plot_covering_numbers(space, ax=ax)
    radii, (sizes, lower, *upper) = ax.lines[0].get_xdata(), [line.get_ydata() for line in ax.lines]
    assert sizes.tolist() == geometry.covering_numbers(space, radii).sizes.tolist()
    assert (sizes[0] > 150, sizes[-1], len(upper)) == (True, 1, 3)
    assert (lower <= np.min([sizes, *upper], axis=0)).all()


def test_density_bounds_are_left_out_where_they_do_not_hold(ax):
    report.plot_covering_numbers(DistanceSpace([[0, 1, 5], [3, 0, 5], [5, 5, 0]]), [5, 2], ax=ax)
    assert ax.lines[0].get_xydata().tolist() == [[2, 2], [5, 1]]
    assert np.isnan(ax.lines[2].get_ydata()).tolist() == [True, False]


def test_pseudo_rank_of_a_worked_example(ax):
    report.plot_pseudo_rank(DistanceSpace([[0, 1, 2], [1, 0, 3], [2, 3, 0]]), ax=ax)
    bound, rank = ax.lines
    at = np.searchsorted(rank.get_xdata(), [0, 2.5, 3])
    assert (rank.get_ydata()[at].tolist(), bound.get_ydata()[at].tolist()) == ([4, 3, 1], [6, 3, 1])


@pytest.mark.parametrize("plot", ["plot_pseudo_rank", "plot_covering_numbers"])
def test_a_sample_is_named_on_the_axis(ax, plot):
    getattr(report, plot)(DistanceSpace.from_items(X), max_items=20, ax=ax)
    assert ax.get_xlabel().endswith("in a sample of 20 items")


def test_without_axes_a_plot_opens_its_own_figure():
    drawn = report.plot_margins(LINE, PROBES, TRUTH)
    assert pyplot.get_fignums() == [drawn.figure.number]
    pyplot.close(drawn.figure)


def test_matplotlib_is_imported_only_for_a_plot():
    program = (
        "import sys, widthwise.report.fit_text, widthwise.report.inspect_text, widthwise.workflow.inspect;"
        "assert not {'matplotlib', 'jinja2'} & set(sys.modules);"
        "widthwise.report.plot_map; assert 'matplotlib' in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
