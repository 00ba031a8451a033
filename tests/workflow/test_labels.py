import pandas as pd
import pytest

from widthwise.workflow.labels import join_labels, require_classes


def ids(numbers):
    return pd.Index([str(number) for number in numbers])


def sheet(numbers):
    return pd.DataFrame({"label": [f"c{number}" for number in numbers]}, ids(numbers))


@pytest.mark.parametrize(
    ("data", "labelled"),
    [
        (range(9), range(1, 10)),
        (range(9), [9, 2, 5]),
        (range(9), ["header", *range(1, 10)]),
        (range(1, 10), range(9)),
        (range(9, 0, -1), [0, 4]),
    ],
)
def test_a_numbering_that_is_off_by_one_is_refused(data, labelled):
    with pytest.raises(ValueError, match="neighbour's label"):
        join_labels(ids(data), sheet(labelled))


def test_labels_from_one_that_stop_early_get_a_warning():
    with pytest.warns(UserWarning, match="numbered 0 to 8, and the labels 1 to 5"):
        join_labels(ids(range(9)), sheet(range(1, 6)))


@pytest.mark.parametrize(
    ("data", "labelled"),
    [
        (range(9), range(8, -1, -1)),
        (range(9), range(20)),
        (range(9), [7, 2, 5]),
        (range(1, 10), range(1, 6)),
        (range(1, 10), range(20)),
        ([0, 2, 5], [2, 3, 5]),
    ],
)
def test_other_numberings_join_by_id(data, labelled):
    joined = join_labels(ids(data), sheet(labelled))
    assert joined.index.equals(ids(data))
    assert joined["label"].dropna().to_dict() == {str(each): f"c{each}" for each in data if each in labelled}


@pytest.mark.parametrize("column", ["label", "group"])
@pytest.mark.parametrize("other", ["Left palm", "left  palm", "left\xa0palm", "left palm "])
def test_respellings_get_a_warning_and_stay_apart(column, other):
    labels = sheet("abc").assign(**{column: ["left palm", other, "gut"]})
    with pytest.warns(UserWarning, match=f"Some {column}s differ only by letter case or spaces"):
        assert join_labels(labels.index, labels)[column].nunique() == 3


def test_blank_labels_are_not_taken_for_unmatched_ids():
    with pytest.raises(ValueError, match="each is blank or NA"):
        join_labels(ids("ab"), sheet("ab").assign(label=None))


def test_labels_that_are_nearly_all_distinct_are_not_classes():
    require_classes(pd.Series(list("aabbccddee")))
    require_classes(pd.Series(list("abc")))
    with pytest.raises(ValueError, match="8 of the 10 labelled items"):
        require_classes(pd.Series([*"aabcdefghi", None]))
