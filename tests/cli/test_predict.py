from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import widthwise
from tests.cli.lab import (
    DISTANCES,
    IDS,
    LABELLED,
    LABELS,
    MODELS,
    NEW,
    OLD,
    SIZE,
    VECTORS,
    as_json,
    assert_same_answers,
    cloud,
    predict,
    read_answers,
    refusal,
    succeed,
    write,
)

pytestmark = pytest.mark.usefixtures("folder")

RANDOM = np.random.default_rng(0)
STRINGS = pd.Series(
    ["".join(RANDOM.choice(list("aacg" if label == "gut" else "cgtt"), 14)) for label in LABELS],
    IDS,
    name="text",
)
SERIES = pd.DataFrame(RANDOM.normal((LABELS == "gut").to_numpy()[:, None], 1, (SIZE, 9)), IDS)
SERIES = SERIES.mask(np.arange(9) >= RANDOM.integers(6, 10, (SIZE, 1)))  # Of unequal lengths.
DATA = {
    "": DISTANCES,
    "--similarity": 5 / (1 + DISTANCES),
    "--metric manhattan": VECTORS,
    "--metric levenshtein": STRINGS,
    "--metric hamming": STRINGS,
    "--metric dtw --metric-param window=2": SERIES,
}


def fit(arguments):
    """The prototypes, and the predictions that the fit wrote."""
    found = as_json(f"fit {arguments} --seed 0 --save m --predictions p.csv")
    return found["prototypes"], read_answers(Path("p.csv").read_text())


@pytest.mark.parametrize("model", [*MODELS, "vote --closed"])
@pytest.mark.parametrize("options", DATA)
def test_it_agrees_with_the_fit_and_with_python(model, options):
    data = DATA[options]
    _, expected = fit(f"{write(data, 'data.csv')} y.csv --model {model} {options}")
    assert_same_answers(predict("m", write(data[NEW], "new.csv")), expected)
    labels, widths = widthwise.load("m").predict_with_widths(IDS[NEW] if "closed" in model else data[NEW])
    assert labels.tolist() == expected["label"].tolist()
    assert widths == pytest.approx(expected["width"].to_numpy(), abs=1e-5)


@pytest.mark.parametrize(
    "model", ["vote --max-prototypes 5", "half-space", "max-width", "max-width --closed"]
)
def test_only_the_prototypes_columns_are_needed(model):
    prototypes, expected = fit(f"d.csv y.csv --model {model}")
    table = DISTANCES[NEW][prototypes[::-1]]
    assert_same_answers(predict("m", write(table, "new.csv")), expected)
    assert_same_answers(predict("m", write(table.assign(other=np.nan), "new.csv")), expected)

    said = refusal(f"predict m {write(table.rename(columns={prototypes[1]: 'other'}), 'new.csv')}")
    assert f"must include every prototype: '{prototypes[1]}'." in said
    table.loc["s99", prototypes[0]] = np.nan
    assert f"from 's99' to '{prototypes[0]}'" in refusal(f"predict m {write(table, 'new.csv')}")


def test_a_similarity_keeps_the_constant_of_the_fit():
    similarities = DATA["--similarity"]
    prototypes, _ = fit(f"{write(similarities, 's.csv')} y.csv --similarity --model max-width")
    row = similarities[prototypes][-1:]
    [(label, width)] = predict("m", write(row, "new.csv")).to_numpy()
    assert width == pytest.approx(5 - row.loc[:, LABELS[prototypes] != label].max(axis=None))
    assert "other distances in this file" in succeed("predict m d.csv").stderr
    assert not succeed("predict m s.csv").stderr


def test_vectors_are_matched_by_the_names_of_their_columns():
    _, expected = fit("v.csv y.csv --metric euclidean")
    assert_same_answers(predict("m", write(VECTORS[NEW][["z", "x", "y"]].assign(w=9.5), "new.csv")), expected)
    assert "items: 'y'." in refusal(f"predict m {write(VECTORS[['x', 'z']], 'new.csv')}")
    np.save("new.npy", VECTORS[NEW])
    assert predict("m", "new.npy")["label"].tolist() == expected["label"].tolist()


def test_vectors_without_names_must_be_as_long_as_before():
    np.save("v.npy", VECTORS)
    np.save("longer.npy", VECTORS.assign(w=1.0))
    _, expected = fit(f"v.npy {write(LABELS[OLD].reset_index(drop=True), 'y.csv')} --metric euclidean")
    assert "4 features" in refusal("predict m longer.npy")
    numbered = pd.DataFrame(VECTORS.to_numpy())[NEW]
    assert_same_answers(predict("m", write(numbered[[2, 0, 1]], "new.csv")), expected)


@pytest.mark.parametrize(("name", "save"), [("m.npy", np.save), ("m.txt", np.savetxt)])
def test_a_matrix_without_ids_needs_every_column_of_the_training_file(name, save):
    matrix = DISTANCES.to_numpy()
    save(name, matrix)
    prototypes, expected = fit(f"{name} {write(LABELS[OLD].reset_index(drop=True), 'y.csv')}")
    assert expected.index.tolist() == [str(row) for row in range(LABELLED, SIZE)]
    assert_same_answers(predict("m", name)[NEW], expected)
    save(name, matrix[NEW])
    assert_same_answers(predict("m", name).set_axis(expected.index), expected)

    save(name, matrix[NEW, 5:])
    assert "each of the 120 items of the training matrix, labelled or not" in refusal(f"predict m {name}")
    save(name, cloud(1)[1])
    assert "not the new items themselves" in refusal(f"predict m {name}")

    with_header = pd.DataFrame(matrix[NEW, OLD]).rename(columns=str)
    for table in (with_header, with_header[prototypes]):
        assert_same_answers(predict("m", write(table, "new.csv")).set_axis(expected.index), expected)


def test_columns_without_ids_are_not_taken_for_those_counted_from_one():
    _, distances, labels = cloud(ids=range(1, SIZE + 1))
    fit(f"{write(distances, 'd.csv')} {write(labels[OLD], 'y.csv')}")
    np.save("new.npy", distances[NEW])
    assert "The file has no ids" in refusal("predict m new.npy")


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("options", "part"), [("", 1), ("--metric euclidean", 0)])
def test_a_closed_model_answers_only_for_its_own_items(model, options, part):
    own, other = cloud(0)[part], cloud(1)[part]
    _, expected = fit(f"{write(own, 'own.csv')} y.csv --closed --model {model} {options}")
    assert_same_answers(predict("m", write(own.round(4)[::-1], "own.csv"))[::-1][NEW], expected)
    assert "has their ids, but other items" in refusal(f"predict m {write(other, 'other.csv')}")
    assert "These are new: 'x'" in refusal(f"predict m {write(own.rename(index={'s7': 'x'}), 'new.csv')}")


@pytest.mark.parametrize("learner", ["HalfSpaceClassifier", "MaxWidthClassifier"])
def test_a_model_saved_from_python_predicts(learner):
    matrix, y = DISTANCES.to_numpy(), (LABELS == "gut").to_numpy()[OLD].astype(int)
    np.save("d.npy", matrix), np.save("old.npy", matrix[:, OLD]), np.save("other.npy", cloud(1)[1])
    cases = [
        ("minkowski", VECTORS[OLD], "v.csv", VECTORS),
        ("precomputed", matrix[OLD, OLD], "old.npy", matrix[:, OLD]),
        (widthwise.DistanceSpace(matrix), range(LABELLED), "d.npy", range(SIZE)),
    ]
    for metric, X, name, everything in cases:
        model = getattr(widthwise, learner)(metric).fit(X, y)
        widthwise.save(model, "m")
        assert predict("m", name)["label"].tolist() == model.predict(everything).astype(str).tolist()
    assert "other items" in refusal("predict m other.npy")


def test_a_file_is_read_in_runs_and_a_late_fault_prints_nothing(monkeypatch):
    prototypes, expected = fit("d.csv y.csv --model half-space")
    monkeypatch.setattr("widthwise.files.text.RUN_LENGTH", 4000)
    runs, write_predictions = [], widthwise.files.output.write_predictions

    def count_and_write(answers, *arguments, **options):
        runs.append(len(answers))
        write_predictions(answers, *arguments, **options)

    monkeypatch.setattr("widthwise.files.output.write_predictions", count_and_write)
    assert_same_answers(predict("m", "d.csv")[NEW], expected)
    assert len(runs) > 3
    table = DISTANCES.copy()
    table.loc[IDS[-1], prototypes[0]] = np.inf
    assert f"from '{IDS[-1]}'" in refusal(f"predict m {write(table, 'new.csv')}")


def test_what_is_not_a_model_is_refused():
    assert "d.csv is not a widthwise model" in refusal("predict d.csv d.csv")
    model = widthwise.HalfSpaceClassifier(lambda a, b: abs(a - b)).fit([1, 2, 8], list("aab"))
    widthwise.save(model, "m")
    assert "in Python" in refusal("predict m d.csv")
