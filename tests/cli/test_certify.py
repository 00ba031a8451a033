import json
import math

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta, hypergeom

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
    cloud,
    predict,
    refusal,
    succeed,
    write,
)

pytestmark = pytest.mark.usefixtures("folder")


def fit(arguments):
    succeed(f"fit {arguments} --seed 0 --save m")


def counts(arguments):
    """The errors and the items that a certificate rests on, and what was said beside it."""
    result = succeed(f"certify m {arguments} --json")
    certificate = json.loads(result.stdout)
    size = certificate["sample_size"]
    return round(certificate["sample_error"] * size), size, result.stderr


def mistakes(data):
    return predict("m", data)["label"].to_numpy() != LABELS.to_numpy()


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("data", "options"), [("d.csv", ""), ("v.csv", "--metric euclidean")])
def test_items_that_made_the_model_are_left_out(model, data, options):
    fit(f"{data} y.csv --model {model} {options}")
    errors = mistakes(data)[NEW].sum()
    certificate = as_json(f"certify m {data} all.csv --delta 0.01")
    assert certificate["sample_size"] == 40
    assert certificate["bound"] == pytest.approx(beta.ppf(0.99, errors + 1, 40 - errors))
    said = succeed(f"certify m {data} all.csv")
    assert f"makes {errors} errors on 40 fresh items" in said.stdout
    assert "Left out: 80 labelled items" in said.stderr
    assert "All 80 labelled items had a part" in refusal(f"certify m {data} y.csv")


def test_an_item_is_known_by_its_name_though_it_was_measured_again():
    fit("d.csv y.csv")
    assert counts(f"{write(DISTANCES * 1.1, 'again.csv')} all.csv")[1] == 40


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("table", "options"), [(DISTANCES, ""), (VECTORS, "--metric euclidean")])
def test_an_item_is_known_by_its_content_though_it_was_renamed(model, table, options):
    fit(f"{write(table, 'data.csv')} y.csv --model {model} {options}")
    wrong = mistakes("data.csv")
    write(table.add_prefix("x", axis=0), "data.csv")
    errors, size, said = counts(f"data.csv {write(LABELS.add_prefix('x'), 'all.csv')}")
    assert (errors, size) == (wrong.sum(), 40 + wrong[OLD].sum())
    assert "copies, under other ids" in said
    assert "are all copies" in refusal(f"certify m data.csv {write(LABELS[OLD].add_prefix('x'), 'y.csv')}")


def test_rows_that_are_only_numbered_are_known_by_their_distances():
    fresh, _, fresh_labels = cloud(1, range(SIZE))
    numbered = LABELS.reset_index(drop=True)
    np.save("v.npy", VECTORS), np.save("fresh.npy", fresh), np.save("rounded.npy", VECTORS.round(2))
    np.save("reversed.npy", VECTORS[OLD][::-1])
    fit(f"v.npy {write(numbered[OLD], 'y.csv')} --metric euclidean")
    assert counts(f"fresh.npy {write(fresh_labels, 'fresh.csv')}")[1:] == (SIZE, "")
    assert counts(f"rounded.npy {write(numbered, 'all.csv')}")[1] == 40
    write(numbered[OLD][::-1].reset_index(drop=True), "y.csv")
    assert "are all copies" in refusal("certify m reversed.npy y.csv")


def test_fresh_items_that_repeat_as_the_earlier_ones_did_all_count():
    words = pd.Series(np.random.default_rng(0).choice(["aa", "ab", "cccc", "cccd"], SIZE), IDS, name="text")
    labels = words.str[0].rename("label")
    fit(f"{write(words, 'w.csv')} {write(labels[OLD], 'y.csv')} --metric levenshtein")
    assert counts(f"{write(words[NEW], 'w.csv')} {write(labels, 'all.csv')}") == (0, 40, "")


def test_groups_stay_groups():
    # The items s78 to s80 are one subject, which the labels of the fit cut in two.
    sheet = LABELS.to_frame().assign(subject=[f"p{row // 3}" for row in range(SIZE)])
    write(sheet, "all.csv"), write(sheet[NEW], "new.csv"), write(sheet[:81], "known.csv")
    fit(f"d.csv {write(sheet[OLD], 'old.csv')} --group-column subject")
    assert "--group-column" in refusal("certify m d.csv all.csv --label-column label")
    certificate = as_json("certify m d.csv new.csv --group-column subject")
    assert (certificate["sample_size"], certificate["population"][:10]) == (13, "new groups")
    assert "share a group" in refusal("certify m d.csv known.csv --group-column subject")

    fit("d.csv y.csv")
    assert counts(f"{write(DISTANCES[NEW], 'rows.csv')} all.csv --group-column subject")[1] == 13


@pytest.mark.parametrize("model", MODELS)
def test_a_closed_model_is_certified_on_its_own_unlabelled_items(model):
    fit(f"d.csv y.csv --closed --model {model}")
    wrong = mistakes("d.csv")
    certificate = as_json(f"certify m d.csv {write(LABELS[:105], 'more.csv')}")
    errors = wrong[LABELLED:105].sum()
    most = max(count for count in range(41) if hypergeom.cdf(errors, 40, count, 25) >= 0.05)
    assert (certificate["method"], certificate["population"]) == ("pool", "the 15 unlabelled items")
    assert math.isclose(certificate["bound"], (most - errors) / 15)
    assert "uniformly random subset of those that had no label" in certificate["assumptions"][0]

    whole = as_json("certify m d.csv all.csv")
    assert whole["population"] == "the 40 items that had no label"
    assert whole["bound"] >= whole["sample_error"] == wrong[NEW].mean()
    assert "other items" in refusal(f"certify m {write(cloud(1)[1], 'other.csv')} all.csv")
    write(LABELS.to_frame().assign(subject=IDS), "g.csv")
    assert "groups cannot be used" in refusal("certify m d.csv g.csv --group-column subject")


def test_a_class_that_the_model_lacks_counts_as_an_error():
    fit("d.csv y.csv")
    write(LABELS.mask(np.arange(SIZE) >= 110, "Gut"), "all.csv")
    errors, size, said = counts("d.csv all.csv")
    assert (errors, size) == (mistakes("d.csv")[LABELLED:110].sum() + 10, 40)
    assert "no class 'Gut'" in said
    assert "None of the labels" in refusal(f"certify m d.csv {write(LABELS.str.upper(), 'all.csv')}")


@pytest.mark.parametrize(
    ("classes", "spellings"),
    [
        ([0, 1], ["0", "1"]),
        ([0, 1], ["0.0", "1.0"]),
        ([-1.0, 1.0], ["-1", "+1"]),
        ([False, True], ["FALSE", "TRUE"]),
        ([False, True], ["0", "1"]),
        ([2**60, 2**60 + 1], [str(2**60), str(2**60 + 1)]),
    ],
)
def test_text_is_matched_to_the_numbers_of_a_python_model(classes, spellings):
    codes = (LABELS == "skin").to_numpy().astype(int)
    y = np.array(classes)[codes]
    model = widthwise.HalfSpaceClassifier().fit(VECTORS[OLD], y[OLD])
    widthwise.save(model, "m")
    write(pd.Series(np.array(spellings)[codes], IDS, name="label"), "all.csv")
    errors, size, said = counts(f"{write(VECTORS[NEW], 'new.csv')} all.csv")
    assert (errors, size) == ((model.predict(VECTORS[NEW]) != y[NEW]).sum(), 40)
    assert "does not list its training items" in said


def test_a_python_model_is_refused_its_own_prototypes():
    widthwise.save(widthwise.HalfSpaceClassifier().fit(VECTORS[OLD], LABELS[OLD]), "m")
    assert "own prototypes" in refusal(f"certify m {write(VECTORS + 0.1, 'again.csv')} all.csv")
    write(VECTORS.add_prefix("x", axis=0), "v.csv"), write(LABELS.add_prefix("x"), "all.csv")
    assert "own prototypes" in refusal("certify m v.csv all.csv")

    widthwise.save(widthwise.MaxWidthClassifier().fit(VECTORS.to_numpy(), LABELS.to_numpy()), "m")
    fresh, _, labels = cloud(1, range(SIZE))
    np.save("fresh.npy", fresh), np.save("some.npy", VECTORS[:20]), write(labels, "all.csv")
    assert counts("fresh.npy all.csv")[1] == SIZE
    assert "own prototypes" in refusal("certify m some.npy all.csv")


def test_a_python_model_keeps_its_setting():
    space = widthwise.DistanceSpace(DISTANCES)
    widthwise.save(widthwise.HalfSpaceClassifier(space).fit(IDS[OLD], LABELS[OLD]), "m")
    assert "does not say which items were labelled" in refusal("certify m d.csv all.csv")
    model = widthwise.CertifiedClassifier(widthwise.HalfSpaceClassifier(), random_state=0)
    widthwise.save(model.fit(VECTORS[OLD], LABELS[OLD], np.arange(LABELLED) // 2), "m")
    assert "--group-column" in refusal(f"certify m {write(VECTORS[NEW], 'new.csv')} all.csv")
