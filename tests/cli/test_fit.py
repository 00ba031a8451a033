import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.cli.lab import (
    DISTANCES,
    IDS,
    LABELLED,
    LABELS,
    MODELS,
    NEW,
    OLD,
    SIZE,
    as_json,
    cloud,
    predict,
    read_answers,
    refusal,
    run,
    succeed,
    write,
)
from widthwise import CertifiedClassifier, HalfSpaceClassifier, WidthVoteClassifier

pytestmark = pytest.mark.usefixtures("folder")


@pytest.mark.parametrize("model", MODELS)
def test_the_setting_decides_the_certificate(model):
    found = as_json(f"fit d.csv y.csv --model {model}")
    assert (found["model"], found["items"], found["labelled"]) == (model, SIZE, LABELLED)
    assert found["classes"] == ["gut", "skin"]
    assert set(found["prototypes"]) <= set(IDS[OLD])
    assert found["certificate"]["method"] == ("compression" if model == "half-space" else "holdout")
    assert found["other_certificates"] == []

    closed = as_json(f"fit d.csv y.csv --model {model} --closed")
    assert closed["certificate"]["method"] == "pool"
    assert closed["certificate"]["population"] == "the 40 unlabelled items"
    assert "cells" in [each["method"] for each in closed["other_certificates"]]

    full = as_json(f"fit d.csv all.csv --model {model} --closed")
    assert full["certificate"]["method"] == ("finite-class" if model == "half-space" else "holdout")


@pytest.mark.parametrize(
    ("options", "model"),
    [
        ("--model half-space --min-width 0.3", HalfSpaceClassifier("precomputed", min_width=0.3)),
        (
            "--max-prototypes 6 --seed 4",
            CertifiedClassifier(WidthVoteClassifier("precomputed", max_prototypes=6), random_state=4),
        ),
    ],
)
def test_it_agrees_with_python(options, model):
    write(LABELS[OLD][::-1], "y.csv")
    found = as_json(f"fit d.csv y.csv {options} --delta 0.01 --predictions p.csv")
    model.fit(DISTANCES.iloc[OLD, OLD], LABELS[OLD])
    assert found["prototypes"] == model.prototype_ids_.tolist()
    assert found["certificate"] == json.loads(json.dumps(asdict(model.certificate(delta=0.01))))
    answers = read_answers(Path("p.csv").read_text())
    assert answers.index.tolist() == IDS[NEW]
    assert answers["label"].tolist() == model.predict(DISTANCES[NEW]).tolist()
    assert answers["width"].to_numpy() == pytest.approx(model.widths(DISTANCES[NEW]))


def test_the_account_is_in_plain_words():
    write(pd.concat([LABELS[OLD], pd.Series({"s100": "NA", "s101": "", "other": "gut"})]), "y.csv")
    found, said = as_json("fit d.csv y.csv --model half-space"), succeed("fit d.csv y.csv --model half-space")
    first, second = found["prototypes"]
    assert "120 items: 80 labelled, in 2 classes, and 40 without a label. 1 label matched no" in said.stdout
    assert f"nearer to '{second}' than to '{first}' is 'skin'" in said.stdout
    assert said.stdout.count("independent draws") == 1
    assert "a distance depends on its two items alone" in said.stdout
    assert "add --predictions" in said.stdout


def test_a_split_is_fresh_unless_its_seed_is_given():
    first, second = as_json("fit d.csv y.csv"), as_json("fit d.csv y.csv")
    again = as_json(f"fit d.csv y.csv --seed {first['seed']}")
    assert first["seed"] != second["seed"]
    assert (again["prototypes"], again["by_class"]) == (first["prototypes"], first["by_class"])
    assert "seed" in again["certificate"]["assumptions"][-1]
    assert "seed" not in first["certificate"]["assumptions"][-1]


@pytest.mark.parametrize("model", MODELS)
def test_groups_count_once(model):
    write(LABELS.to_frame().assign(subject=np.arange(SIZE) // 3), "g.csv")
    certificate = as_json(f"fit d.csv g.csv --group-column subject --model {model}")["certificate"]
    assert certificate["sample_size"] == 10
    assert certificate["population"].startswith("new groups")
    assert "closed setting" in refusal(f"fit d.csv g.csv --group-column subject --model {model} --closed")


def test_sure_answers_are_those_at_the_certified_width():
    vectors, _, labels = cloud(1, [f"s{number}" for number in range(900)])
    write(vectors, "v.csv"), write(labels[:800], "y.csv")
    fit = "fit v.csv y.csv --metric euclidean --model half-space --seed 0 --save m --predictions p.csv"
    sure = as_json(f"{fit} --target-error 0.15")["sure"]
    answers = predict("m", "v.csv")
    assert sure["certificate"]["bound"] == 0.15
    assert 0 < answers["sure"].mean() < 1
    assert answers["sure"].equals(answers["width"] >= sure["width"])
    assert read_answers(Path("p.csv").read_text())["sure"].equals(answers["sure"][800:])

    assert "No width is certified" in succeed(f"{fit} --target-error 0.001").stdout
    assert not predict("m", "v.csv")["sure"].any()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("absent.csv y.csv", "absent.csv: No such file"),
        ("v.csv y.csv", "120 rows and 3 columns. If the file holds items and not distances, name a --metric"),
        ("all.csv y.csv", "name a --metric"),
        ("d.csv y.csv --similarity", "these are distances"),
        ("d.csv y.csv --metric euclidian", "Did you mean 'euclidean'"),
        ("d.csv y.csv --metric euclidean --similarity", "--similarity is for"),
        ("d.csv y.csv --metric-param p=2", "needs --metric"),
        ("d.csv y.csv --delta 5", "between 0 and 1"),
        ("d.csv y.csv --target-error 2", "0.02 is 2%"),
        ("d.csv y.csv --model half-space --max-prototypes 3", "is for --model vote"),
        ("d.csv y.csv --min-width 1", "is for --model half-space"),
        ("d.csv y.csv --model max-width --min-width 0", "--min-width must be above 0"),
        ("d.csv y.csv --model half-space --min-width inf", "--min-width must be a finite"),
        ("d.csv y.csv --label-column site", "no column is called 'site'"),
        ("d.csv v.csv --label-column x", "not classes"),
    ],
)
def test_a_refusal_names_its_cause(arguments, cause):
    assert cause in refusal(f"fit {arguments}")


def test_faulty_data_is_refused():
    assert "pass --similarity" in refusal(f"fit {write(1 / (1 + DISTANCES), 's.csv')} y.csv")
    holed = DISTANCES.copy()
    holed.loc["s3", "s7"] = np.nan
    assert "from 's3' to 's7'" in refusal(f"fit {write(holed, 'nan.csv')} y.csv")
    assert "'xs0'" in refusal(f"fit d.csv {write(LABELS.add_prefix('x'), 'other.csv')}")
    write(LABELS.mask(np.arange(SIZE) < 9, "palm"), "three.csv")
    assert "these 3 classes" in refusal("fit d.csv three.csv --model half-space")


def test_a_mistyped_option_has_its_own_status():
    assert run("fit d.csv y.csv --model svm").exit_code == 2
    assert run("fit d.csv y.csv --metric dtw --metric-param window").exit_code == 2


def test_labels_counted_from_one_are_refused_for_a_matrix_without_ids():
    np.save("d.npy", DISTANCES)
    assert "neighbour's label" in refusal(f"fit d.npy {write(LABELS.set_axis(range(1, SIZE + 1)), 'y.csv')}")


def test_many_classes_do_not_flood_the_terminal():
    write(pd.Series(np.arange(SIZE) // 3, IDS, name="label"), "many.csv")
    assert "--json lists 10 more classes" in succeed("fit d.csv many.csv").stdout


def test_a_report_states_the_certificate_that_is_printed():
    said = succeed("fit d.csv y.csv --report r.html").stdout
    claim = said.split("Certificate (holdout). ")[1].splitlines()[0]
    assert claim in Path("r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("option", ["--save", "--predictions", "--report"])
def test_no_input_is_overwritten(folder, usual_files, option):
    (folder / "link.csv").symlink_to("y.csv")
    for name in ("d.csv", "link.csv"):
        assert "is an input" in refusal(f"fit d.csv y.csv {option} {name}")
    assert all((folder / name).read_bytes() == content for name, content in usual_files.items())


def test_a_late_fault_leaves_no_output(folder, usual_files, monkeypatch):
    def fill_the_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("widthwise.files.output.write_predictions", fill_the_disk)
    (folder / "m").write_text("an earlier model")
    assert refusal("fit d.csv y.csv --save m --predictions p.csv") == "Error: No space left on device.\n"
    assert {path.name for path in folder.iterdir()} == {*usual_files, "m"}
    assert (folder / "m").read_text() == "an earlier model"


def test_ids_and_labels_stay_text():
    ids = [f"={number}\x1b[2J" for number in range(SIZE)]
    _, distances, labels = cloud(ids=ids)
    write(distances, "d.csv"), write(labels[OLD].map({"gut": "@x\x07", "skin": "-1"}), "y.csv")
    said = succeed("fit d.csv y.csv --model half-space --save m --predictions p.csv").output
    rows = succeed("predict m d.csv").stdout
    for text in (said, rows, Path("p.csv").read_text(), refusal("predict m v.csv")):
        assert text.replace("\n", "").isprintable()
    assert read_answers(rows).index[0] == r"'=0\x1b[2J"
    assert set(read_answers(rows)["label"]) == {r"'@x\x07", "-1"}
    assert set(as_json("fit d.csv y.csv --model half-space")["prototypes"]) <= set(ids)


def test_a_qiime_artifact_works_as_it_stands(shared, folder):
    (folder / "formats").symlink_to(shared / "formats")
    fit = "fit formats/qiime2_distance.qza formats/labels_moving_pictures.tsv --label-column BodySite"
    assert "34 items: 34 labelled, in 4 classes" in succeed(fit).stdout
    assert "too few groups: of 2 groups" in refusal(f"{fit} --group-column Subject")
