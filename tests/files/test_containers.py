"""Encodings, compression, archives, workbooks and arrays, and the limits on their size."""

import bz2
import gzip
import io
import lzma
import os
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import numpy as np
import openpyxl
import pytest

from widthwise._memory import TooLargeError
from widthwise.files.distances import read_distance_blocks, read_distances
from widthwise.files.errors import FileFormatError
from widthwise.files.items import read_items
from widthwise.files.labels import read_labels

TABLE = b"\ta\tb\na\t0\t1.5\nb\t1.5\t0\n"
EXPECTED = {"a": {"a": 0, "b": 1.5}, "b": {"a": 1.5, "b": 0}}


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_accented_id_reads_the_same_in_small_and_large_files(write, encoding):
    filler = "".join(f"s{row},0.25,0.5\n" for row in range(5000))
    for name in ["José", "Søren", "ÉÈ", "µm", "à_la", "Ñandú", "°", "£5"]:
        labels = read_labels(write(f"id,label\n{name},x\n".encode(encoding)))
        table = read_distances(write(f",p,q\n{filler}{name},1,2".encode(encoding)))
        assert labels.index[0] == table.index[-1] == name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", ["\u22125", "Сисе", "格捡", "Ċ👩\u200d🔧", "é€", "\u00a7\u00b6\u2020"])
def test_unicode_is_never_taken_for_a_code_page(write, name, encoding):
    text = "\ufeff" * (encoding != "utf-8") + f"# coding: cp1252\nid,label\nx,{name}\n"
    assert read_labels(write(text.encode(encoding))).loc["x", "label"] == name


def test_accents_are_composed(write):
    assert list(read_labels(write("id,label\nJose\u0301,x\n")).index) == ["José"]


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(TABLE),
        bz2.compress(TABLE),
        lzma.compress(TABLE),
        zipped({"table.tsv": TABLE, "__MACOSX/._table.tsv": b"x"}),
        zipped(
            {"u/provenance/artifacts/v/data/distance-matrix.tsv": b"x", "u/data/distance-matrix.tsv": TABLE}
        ),
        workbook([["Read me"]], [["Title"], [], [None, "a", "b"], ["a", 0], ["b", 1.5, 0]]),
        workbook([[], [None, "id", "a", "b"], [None, "a", None, "1.5"], [None, "b"]]),
    ],
    ids=["gzip", "bzip2", "xz", "zip", "qza", "sheet with a title", "sheet with a margin"],
)
def test_containers(write, content):
    assert read_distances(write(content)).to_dict() == EXPECTED


@pytest.mark.skipif(sys.platform == "win32", reason="there is no path to a pipe")
def test_a_pipe():
    reader, writer = os.pipe()
    os.write(writer, TABLE)
    os.close(writer)
    assert read_distances(f"/dev/fd/{reader}").to_dict() == EXPECTED
    os.close(reader)


def test_an_artifact_of_another_type_says_what_it_holds(write):
    with pytest.raises(FileFormatError, match=r"holds 'data/feature-table\.biom'"):
        read_distances(write(zipped({"u/VERSION": b"5", "u/data/feature-table.biom": b"x"})))


def test_cells_of_a_sheet_are_text_as_shown(write):
    labels = read_labels(
        write(workbook([["id", "label"], [7, 1], ["007", 2.5], ["x\ty", "None"], [8, "NA"]]))
    )
    assert labels["label"].dropna().to_dict() == {"7": "1", "007": "2.5", "x\ty": "None"}
    strings = read_items(write(workbook([["text"], ["a, b"], ['c "d"']])), "strings")
    assert strings.tolist() == ["a, b", 'c "d"']


def test_a_second_table_in_a_workbook_is_not_passed_over_in_silence(write):
    with pytest.warns(UserWarning, match="'Sheet1', and not 'Sheet2'"):
        read_labels(write(workbook([["id", "label"], ["a", "x"]], [["id", "label"], ["a", "y"]])))


@pytest.mark.parametrize("dtype", ["f4", "f8", ">f8", "f2", "u1"])
@pytest.mark.parametrize("order", "CF")
def test_an_array_stays_mapped(tmp_path, dtype, order):
    np.save(path := tmp_path / "d.npy", np.array([[0, 1], [2, 0]], dtype, order=order))
    table, [block] = read_distances(path), read_distance_blocks(path)
    assert list(table.index) == list(table.columns) == ["0", "1"]
    assert not table.to_numpy().flags.writeable
    np.load(path, "r+")[0, 1] = 7
    assert table.to_numpy().tolist() == block.to_numpy().tolist() == [[0, 7], [2, 0]]


@pytest.mark.skipif(sys.platform == "win32", reason="the file would fill the disk")
def test_offsets_in_a_large_array_are_64_bit(tmp_path):
    size = 66_000
    np.lib.format.open_memmap(path := tmp_path / "d.npy", "w+", np.uint8, (size, size))[-1, -2] = 7
    table = read_distances(path)
    path.unlink()
    assert (table.loc["65999", "65998"], table.loc["65998", "65999"]) == (7, 0)


def test_pairs_of_more_than_65536_items(write):
    table = read_distances(write("".join(f"s{row} p {row}\ns{row} q 1\n" for row in range(66_000))))
    assert table.index[-1] == "s65999"
    np.testing.assert_array_equal(table["p"], np.arange(66_000))


def test_a_condensed_array_is_the_upper_triangle_by_rows(tmp_path):
    np.save(path := tmp_path / "d.npy", [1, 2, 3, 4, 5, 6])
    assert read_distances(path).to_numpy().tolist() == [
        [0, 1, 2, 3],
        [1, 0, 4, 5],
        [2, 4, 0, 6],
        [3, 5, 6, 0],
    ]


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.array([{}]), "Python objects"),
        (np.ones(4), "condensed"),
        (np.ones((2, 2, 2)), r"\(2, 2, 2\)"),
        (np.ones((2, 2), complex), "complex128"),
        (np.ones((0, 2)), "no data"),
    ],
)
def test_other_arrays_are_refused(tmp_path, array, cause):
    np.save(path := tmp_path / "d.npy", array)
    with pytest.raises(FileFormatError, match=cause):
        read_distances(path)


def test_a_count_line_that_claims_too_much(write):
    with pytest.raises(TooLargeError, match=r"100,000,000 items needs 80,000,000\.0 GB"):
        read_distances(write("100000000\na 0\n"))


def test_a_sheet_that_claims_too_much(write):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(file := io.BytesIO())
    with pytest.raises(TooLargeError, match="XFD1048576"):
        read_distances(write(file.getvalue()))


@pytest.mark.parametrize(
    ("content", "claim"),
    [
        ("".join(f"a{row} b{row} 1\n" for row in range(200)), "A matrix of 400 items"),
        (zipped({"u/data/distance-matrix.tsv": b"0" * 10**6}), "An archive that unpacks to 1,000,000 bytes"),
        (gzip.compress((b"0.5 1.5 " * 50 + b"\n") * 200), "The table in this file"),
        ("".join("1 " * row + "0" + " 1" * (199 - row) + "\n" for row in range(20)), "A matrix of 200 items"),
    ],
    ids=["pairs", "archive", "gzip", "the start of a bare matrix"],
)
def test_a_file_too_large_for_a_small_machine(write, monkeypatch, content, claim):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=100_000))
    with pytest.raises(TooLargeError, match=claim):
        read_distances(write(content))


@pytest.mark.usefixtures("short_runs")
@pytest.mark.parametrize("text", ["x" * 2000, ">a\n" + "ACGT\n" * 500])
def test_an_endless_record(write, monkeypatch, text):
    monkeypatch.setattr("widthwise.files.text.LONGEST_RECORD", 1000)
    with pytest.raises(TooLargeError, match="1,000 characters at most"):
        read_items(write(text), "strings")


def test_the_readers_import_nothing_slow():
    code = "import sys, widthwise.files.distances, widthwise.files.items, widthwise.files.labels; "
    code += "sys.exit(bool({'numba', 'scipy', 'sklearn'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True)
