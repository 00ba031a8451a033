"""Write each format with other code, read it back exactly, and damage it."""

import contextlib
import csv
import gzip
import io
import textwrap
import zipfile
from functools import partial

import numpy as np
import pandas as pd
import pytest

from widthwise._memory import TooLargeError
from widthwise.files.distances import read_distance_blocks, read_distances
from widthwise.files.errors import FileFormatError
from widthwise.files.items import read_item_blocks, read_items
from widthwise.files.labels import read_labels

pytestmark = pytest.mark.usefixtures("short_runs")


def random_matrix(random, size):
    """Whole numbers, rounded numbers or full floats, with ids that are words or numbers."""
    upper = np.triu(random.random((size, size)) * 10 + 1, 1)
    upper = [upper.round().astype(int), upper.round(3), upper][random.integers(3)]
    pattern = random.choice(["{}", "s{}", "{:03}é", "genome_{}.fna"])
    ids = [pattern.format(number) for number in random.permutation(size) + 1]
    return pd.DataFrame(upper + upper.T, ids, ids)


def as_phylip(table, random, span):
    size, lines = len(table), [f"{len(table):5}"]
    for row, name in enumerate(table.index):
        cells = " ".join(map(str, table.to_numpy()[row, span(row)]))
        wrapped = textwrap.wrap(cells, random.choice([40, 10**6]), subsequent_indent="  ")
        lines.append(f"{name:9} " + "\n".join(wrapped))
    assert len(lines) == size + 1
    return "\n".join(lines)


def as_pairs(table, random, both):
    ids, values = table.index, table.to_numpy()
    pairs = [(a, b) for a in range(len(ids)) for b in range(len(ids)) if both or a < b]
    lines = [f"{ids[a]}\t{ids[b]}\t{values[a, b]}\n" for a, b in random.permutation(pairs)]
    return "".join(lines)


def as_qza(table, _):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("uuid/VERSION", "QIIME 2")
        archive.writestr("uuid/data/distance-matrix.tsv", table.to_csv(sep="\t"))
    return file.getvalue()


def as_sheet(table, _):
    table.to_excel(file := io.BytesIO(), engine="openpyxl")
    return file.getvalue()


def as_array(table, _):
    np.save(file := io.BytesIO(), table.to_numpy())
    return file.getvalue()


WRITERS = {
    "csv": lambda table, random: table.iloc[:, random.permutation(len(table))].to_csv(),
    "quoted": lambda table, _: table.to_csv(quoting=csv.QUOTE_ALL),
    "csv2": lambda table, _: table.to_csv(sep=";", decimal=","),
    "write.table": lambda table, _: table.to_csv(sep=" ", index_label=False, quoting=csv.QUOTE_NONNUMERIC),
    "utf-16": lambda table, _: table.to_csv(sep="\t", lineterminator="\r\n").encode("utf-16"),
    "gzip": lambda table, _: gzip.compress(table.to_csv().encode()),
    "blank upper": lambda table, _: table.where(np.tri(len(table), dtype=bool)).to_csv(),
    "blank lower": lambda table, _: table.mask(np.tri(len(table), dtype=bool)).to_csv(),
    "phylip square": partial(as_phylip, span=lambda row: slice(None)),
    "phylip lower": partial(as_phylip, span=lambda row: slice(row)),
    "phylip lower and diagonal": partial(as_phylip, span=lambda row: slice(row + 1)),
    "phylip upper": partial(as_phylip, span=lambda row: slice(row + 1, None)),
    "phylip upper and diagonal": partial(as_phylip, span=lambda row: slice(row, None)),
    "pairs, one triangle": partial(as_pairs, both=False),
    "pairs, both": partial(as_pairs, both=True),
    "qza": as_qza,
    "xlsx": as_sheet,
    "bare": lambda table, _: table.to_csv(sep=" ", header=False, index=False),
    "npy": as_array,
}


@pytest.mark.parametrize("form", WRITERS)
def test_a_matrix_comes_back_exactly(write, form):
    random = np.random.default_rng(0)
    for size in (2, 3, 4, 7, 20, 45):
        table = random_matrix(random, size)
        path = write(WRITERS[form](table, random))
        if form in ("bare", "npy"):
            table.index = table.columns = list(map(str, range(size)))
        # Pairs of numbered items can be ambiguous.
        format = "pairs" if form.startswith("pairs") and table.index[0].isdigit() else None
        whole = read_distances(path, format)
        assert whole.index.equals(whole.columns)
        for read in (whole, pd.concat(read_distance_blocks(path, format))):
            assert read.shape == table.shape
            rounding = 1e-15 if form == "xlsx" else 0  # openpyxl writes 16 digits.
            np.testing.assert_allclose(read.loc[table.index, table.columns], table, rtol=rounding)


def test_a_large_triangle_is_mirrored(write):
    table = random_matrix(np.random.default_rng(0), 300)
    for form in ("blank upper", "blank lower"):
        np.testing.assert_array_equal(read_distances(write(WRITERS[form](table, None))), table)


def test_a_rectangle_streams(write):
    table = pd.DataFrame(np.random.default_rng(0).random((200, 2)), map(str, range(200)), ["p", "q"])
    blocks = list(read_distance_blocks(write(table.to_csv())))
    assert len(blocks) > 5
    assert pd.concat(blocks).equals(table)


@pytest.mark.parametrize("form", ["csv", "gzip", "qza", "bare"])
def test_a_square_matrix_streams(write, form):
    random = np.random.default_rng(0)
    blocks = read_distance_blocks(write(WRITERS[form](random_matrix(random, 60), random)))
    assert len(next(blocks)) < 40


def random_text(random):
    return "x" + "".join(random.choice(list("ab,;\t\"' #é\n"), random.integers(12))) + "z"


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_awkward_text_comes_back_exactly(write, separator, quoting):
    random = np.random.default_rng(0)
    for count in (1, 3, 10, 200):
        texts = {f"{row}{random_text(random)}": random_text(random) for row in range(count)}
        csv.writer(file := io.StringIO(), delimiter=separator, quoting=quoting).writerows(
            [("id", "text"), *texts.items()]
        )
        path = write(file.getvalue())
        assert read_items(path, "strings").to_dict() == read_labels(path)["label"].to_dict() == texts


def item_files(random, count):
    ids = [f"s{row}" for row in range(count)]
    series = {name: random.normal(size=random.integers(1, 9)).tolist() for name in ids}
    vectors = {name: random.normal(size=3).tolist() for name in ids}
    sequences = {name: "".join(random.choice(list("ACGT"), random.integers(1, 200))) for name in ids}
    for kind, items in (("series", series), ("vectors", vectors)):
        yield kind, items, "".join(f"{name},{','.join(map(str, row))}\n" for name, row in items.items())
    yield (
        "strings",
        sequences,
        "".join(f">{name} x\n{textwrap.fill(dna, 7)}\n" for name, dna in sequences.items()),
    )
    yield "strings", sequences, pd.Series(sequences, name="dna").to_csv()


@pytest.mark.parametrize("count", [1, 2, 5, 60])
def test_items_come_back_exactly(write, count):
    for kind, items, text in item_files(np.random.default_rng(count), count):
        for read in (read_items(write(text), kind), pd.concat(read_item_blocks(write(text), kind))):
            assert list(read.index) == list(items)
            assert list(map(list, read.to_numpy())) == list(map(list, items.values()))


def damaged(content, random, count):
    content = content.encode() if isinstance(content, str) else content
    for _ in range(count):
        start = random.integers(len(content))
        stop = start + random.choice([0, 1, 1, 5, len(content)])
        noise = [b"", random.bytes(1), bytes([random.choice(list(b'\n\t ,;"#>-.0x'))])][random.integers(3)]
        yield content[:start] + noise + content[stop:]


def read_or_refuse(read, path):
    """Any other error fails the test. Whatever is read has distinct text ids."""
    with contextlib.suppress(FileFormatError, TooLargeError):
        ids = read(path).index
        assert len(ids) == len({name for name in ids if name and isinstance(name, str)}) > 0


@pytest.mark.parametrize("form", WRITERS)
def test_a_damaged_matrix_raises_only_the_readers_errors(write, form):
    random = np.random.default_rng(1)
    for content in damaged(WRITERS[form](random_matrix(random, 4), random), random, 30):
        read_or_refuse(read_distances, write(content))


def test_damaged_items_and_labels_raise_only_the_readers_errors(write):
    random = np.random.default_rng(2)
    for kind, _, text in item_files(random, 4):
        for content in damaged(text, random, 30):
            for read in (partial(read_items, kind=kind), read_items, read_labels):
                read_or_refuse(read, write(content))
