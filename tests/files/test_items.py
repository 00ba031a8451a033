import io

import numpy as np
import pandas as pd
import pytest

from widthwise.files.errors import FileFormatError
from widthwise.files.items import read_item_blocks, read_items


@pytest.mark.parametrize(
    ("text", "format", "ids"),
    [
        ("id,x,y\na,1,2.5\nb,3,4\n", None, "ab"),
        ("a,1,2.5\nb,3,4\n", None, "ab"),
        (",0,1\n7,1,2.5\n8,3,4\n", None, "78"),
        ("flower,length,width\n7,1,2.5\n8,3,4\n", None, "78"),
        ("x,y\n1,2.5\n3,4\n", None, "01"),
        ("f1,f2\n1,2.5\n3,4\n", None, "01"),
        ("length,width\n1.0,2.5\n3.0,4\n", None, "01"),
        ("length,width\n1,2.5\n3,4\n", "bare", "01"),
        ("spectrum,400,410\ns1,1.0,2.5\ns2,3.0,4.0\n", None, ["s1", "s2"]),
        ('"x" "y"\n"1" 1 2.5\n"2" 3 4\n', None, "12"),
        ("Survey;;\n;;\nid;x;y\na;1;2,5\nb;3;4\n", None, "ab"),
        ("1 2.5\n3 4\n", None, "01"),
        ("7,1,2.5\n8,3,4\n", "table", "78"),
        (",id,x,y\n0,7,1,2.5\n1,8,3,4\n", None, "78"),
        ('"name" "x" "y"\n"1" "a" 1 2.5\n"2" "b" 3 4\n', None, "ab"),
        ('"0","1"\n1,2.5\n3,4\n', None, "01"),
        ("genome,0,1\ncat,1.0,2.5\ndog,3.0,4.0\n", None, ["cat", "dog"]),
        ("# id,x,y\n7,1,2.5\n8,3,4\n", None, "78"),
    ],
)
@pytest.mark.parametrize("kind", ["vectors", None])
def test_vectors(write, text, format, ids, kind):
    vectors = read_items(write(text), kind, format)
    assert list(vectors.index) == list(ids)
    assert vectors.to_numpy().tolist() == [[1, 2.5], [3, 4]]


@pytest.mark.parametrize("text", ["x,y,id\n1,2.5,7\n3,4,8\n", "x,name,y\n1.0,7,2.5\n3.0,8,4\n"])
def test_ids_in_a_later_column_are_not_values(write, text):
    assert read_items(write(text), "vectors").T.to_dict() == {"7": {"x": 1, "y": 2.5}, "8": {"x": 3, "y": 4}}


def test_the_numbered_header_of_pandas_is_not_an_item(write):
    bits = pd.DataFrame(np.random.default_rng(0).integers(2, size=(5, 16)))
    np.testing.assert_array_equal(read_items(write(bits.to_csv(index=False)), "vectors"), bits)


def test_a_column_of_labels_among_the_values_gets_a_warning(write):
    with pytest.warns(UserWarning, match="'Label' is read as part of each item"):
        assert read_items(write("id,x,Label\na,0.5,1\n"), "vectors").shape == (1, 2)


@pytest.mark.parametrize(
    ("text", "strings"),
    [
        (
            'id,text\na,"x, ""y""\nz"\nb,NA\nc,\nd, 007 \n',
            {"a": 'x, "y"\nz', "b": "NA", "c": "", "d": " 007 "},
        ),
        ("id, text\na, x y\nb, z\n", {"a": "x y", "b": "z"}),
        (
            'm1\t"Hi" there, you\nm2\ta 5" disk\nm3\t"open\n',
            {"m1": '"Hi" there, you', "m2": 'a 5" disk', "m3": '"open'},
        ),
        ("id,bits\na,0011\nb,0101\n", {"a": "0011", "b": "0101"}),
        ("id,length,dna\na,2,AC\nb,1,G\n", {"a": "AC", "b": "G"}),
        ("id,label,text\na,x,AC\nb,y,G\n", {"a": "AC", "b": "G"}),
        ("text,id\nAC,a\nG,b\n", {"a": "AC", "b": "G"}),
        (",id,text\n0,7,AC\n1,8,\n", {"7": "AC", "8": ""}),
        ("s1 AC\ns2 G\n", {"s1": "AC", "s2": "G"}),
        ("AC\nG\n12\n", {"0": "AC", "1": "G", "2": "12"}),
        ("sequence\nAC\nG\n", {"0": "AC", "1": "G"}),
        ("; old\n>a first, of two\r\nAC-\r\n\r\ngt \n;x\n> b\nG", {"a": "AC-gt", "b": "G"}),
    ],
)
@pytest.mark.parametrize("kind", ["strings", None])
def test_strings(write, text, strings, kind):
    assert read_items(write(text), kind).to_dict() == strings


@pytest.mark.parametrize("name", ["message", 0])
@pytest.mark.parametrize("texts", [["ok then", "see you"], ["a; b", "#tag", "", 'so, "x"\ny', "# 1; fan"]])
def test_a_lone_column_from_pandas_loses_no_row(write, name, texts):
    assert read_items(write(pd.Series(texts, name=name).to_csv(index=False)), "strings").tolist() == texts


def test_a_first_word_that_may_be_a_header_gets_a_warning(write):
    path = write("breed\npug\n")
    with pytest.warns(UserWarning, match="'breed', is read as the item '0'"):
        assert read_items(path, "strings").tolist() == ["breed", "pug"]
    assert read_items(path, "strings", "table").to_dict() == {"0": "pug"}


@pytest.mark.parametrize("spelling", ["%g", "%.7e"])
@pytest.mark.parametrize("classes", [[1, 2, 1], [-1, -1, -1]])
@pytest.mark.parametrize("kind", ["series", "vectors"])
def test_the_class_before_a_ucr_series_is_not_taken_for_a_value(write, spelling, classes, kind):
    rows = np.column_stack([classes, np.random.default_rng(0).normal(size=(3, 20))])
    np.savetxt(path := write(""), rows, spelling, "\t")
    with pytest.raises(FileFormatError, match="may be classes or values"):
        read_items(path, kind)
    assert len(read_items(path, kind, "bare").iloc[0]) == 21


def test_bare_strings_are_whole_lines(write):
    assert read_items(write('id, "x"\n\n# y\n'), "strings", "bare").to_dict() == {"0": 'id, "x"', "1": "# y"}


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("a,1,2\nb,3,4.5,5\n", "ab"),
        ("a\t1\t2\nb\t3\t4.5\t5\n", "ab"),
        ("id,values\na,1,2\nb,3,4.5,5\n", "ab"),
        ("id,t0,t1,t2\na,1,2,\nb,3,4.5,5\n", "ab"),
        (",0,1,2\n7,1,2,NaN\n8,3,4.5,5\n", "78"),
        ("1 2\n3 4.5 5\n", "01"),
    ],
)
def test_series(write, text, ids):
    series = read_items(write(text), "series")
    assert list(series.index) == list(ids)
    assert [one.tolist() for one in series] == [[1, 2], [3, 4.5, 5]]


@pytest.mark.parametrize(
    ("text", "kind", "cause"),
    [
        ("id,x,y\na,1,2\nb,NA,4\n", "vectors", "'b' on line 3 has a missing .* column 'x'"),
        ("id,x,class\na,1,yes\n", "vectors", "'yes', which is not a number"),
        ("a,1.5,oops\nb,2.5,3\n", "vectors", "line 1 has 'oops'"),
        ("a,1,2\nb,3\nc,4,5\n", "vectors", "line 2 has 1 number"),
        ("id,x\na,1\na,2\n", "vectors", "repeat: 'a'"),
        ("1,5,6\n2,7,8\n3,9,9\n", "vectors", "--format table for ids or --format bare"),
        ("1,.5,.6\n1,.7,.8\n2,.9,.9\n", "series", "may be classes or values"),
        ("id,x,kind\na,1,yes\nb,2,no\n", "vectors", "the column 'kind' holds text, such as 'yes' on line 2"),
        ("length,mass\n150,40\n92,31\n", "vectors", "first column, 'length', may be ids or values"),
        ("0,1,2\n9,4,4\n7,5,1\n", "vectors", "line 1 may be the columns' names or their values"),
        ("genome,0,1\ncat,4,4\ndog,5,1\n", "vectors", "line 1 may be the columns' names or their values"),
        ("a,1.5,2\n,2.5,3,4\n,3.5,4\n", "series", "line 2 has no id"),
        ("a,1,,2\n", "series", "'a' on line 1 .* before its end"),
        ("a,1,2\nb\n", "series", "'b' on line 2 has no values"),
        (">a\nAC\n", "vectors", "FASTA file holds strings"),
        (">a\nAC\n>b\n", "strings", "'b' on line 3 has no sequence"),
        (">a\nAC\n>\nG\n", "strings", "line 3 has no id"),
        (">a 1\nAC\n>a 2\nG\n", "strings", "repeat: 'a'"),
        ("id,town,street\na,x,y\n", "strings", "'town', 'street'"),
        ("id,text\na,x\nb,y,z\n", "strings", "line 3 has 3 cells.*double quotes"),
        ("id,text\na,x\nb\n", "strings", "line 3 ends before its string"),
        ("ann,hello\nbob,bye\n", "strings", "may be a header or an item"),
        ("see you soon\nok then\n", "strings", "--format bare"),
        ("id\na\n", "strings", "the only column is 'id'"),
    ],
)
def test_refusals(write, text, kind, cause):
    with pytest.raises(FileFormatError, match=cause):
        read_items(write(text), kind)
    with pytest.raises(FileFormatError, match=cause):
        list(read_item_blocks(write(text), kind))


def test_arrays(write):
    def saved(array):
        np.save(file := io.BytesIO(), array)
        return write(file.getvalue())

    assert read_items(saved([[1, 2], [3, 4]]), "vectors").loc["1"].tolist() == [3, 4]
    assert read_items(saved(["ab", "c"])).to_dict() == {"0": "ab", "1": "c"}
    [series] = read_item_blocks(saved(np.arange(12).reshape(2, 3, 2)), "series")
    assert series["1"].tolist() == [[6, 7], [8, 9], [10, 11]]
    with pytest.raises(FileFormatError, match="cannot hold strings"):
        read_items(saved([[1, 2]]), "strings")


@pytest.mark.usefixtures("short_runs")
@pytest.mark.parametrize(
    ("row", "kind"),
    [("s{},1,2\n", "vectors"), ("s{},1,2\n", "series"), ("s{},x\n", None), (">{}\nA\n", None)],
)
def test_blocks_come_before_the_end_is_read(write, row, kind):
    blocks = read_item_blocks(write("".join(map(row.format, range(300))) + "\0"), kind)
    assert 0 < len(next(blocks)) < 50
    with pytest.raises(FileFormatError, match="NUL"):
        list(blocks)
