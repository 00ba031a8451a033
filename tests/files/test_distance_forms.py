"""Small files written out by hand, one for each form and fault."""

import numpy as np
import pytest

from widthwise.files.distances import read_distance_blocks, read_distances
from widthwise.files.errors import FileFormatError

NAN = np.nan
SQUARE = [[0, 1.5, 2], [1.5, 0, 3], [2, 3, 0]]
ROWS = "a,0,1.5,2\nb,1.5,0,3\nc,2,3,0\n"
SEMICOLONS = ROWS.replace(",", ";").replace(".", ",")
TABS = ROWS.replace(",", "\t")

SPELLINGS = {
    "pandas": ",a,b,c\n" + ROWS,
    "named corner": "genome,a,b,c\n" + ROWS,
    "version in the corner": "snp-dists 0.8.2\ta\tb\tc\n" + TABS,
    "mash table": "#query\ta\tb\tc\n" + TABS,
    "hash in the corner": "#genomes\ta\tb\tc\n" + TABS,
    "comments": "# made by hand, today\n#one,two,three,four\n\n,a,b,c\n\n" + ROWS + "# end\n",
    "many comments": "# a; b\n" * 200 + ",a,b,c\n" + ROWS,
    "permuted columns": ",c,a,b\na,2,0,1.5\nb,3,1.5,0\nc,0,2,3\n",
    "ragged lower": ",a,b,c\na,0\nb,1.5,0\nc,2,3,0\n",
    "ragged lower without diagonal": ",a,b,c\na\nb,1.5\nc,2,3\n",
    "ragged lower without corner": "a b c\na 0\nb 1.5 0\nc 2 3 0\n",
    "blank upper": ",a,b,c\na,0,,\nb,1.5,0,\nc,2,3,0\n",
    "blank lower and diagonal": ",a,b,c\na,,1.5,2\nb,,,3\nc,,,\n",
    "NA upper": ",a,b,c\na,0,NA,NA\nb,1.5,0,NA\nc,2,3,0\n",
    "dashes on the diagonal": ",a,b,c\na,-,1.5,2\nb,1.5,-,3\nc,2,3,-\n",
    "write.csv": '"","a","b","c"\n"a",0,1.5,2\n"b",1.5,0,3\n"c",2,3,0\n',
    "write.csv2": '"";"a";"b";"c"\n' + SEMICOLONS,
    "write.table": '"a" "b" "c"\n"a" 0 1.5 2\n"b" 1.5 0 3\n"c" 2 3 0\n',
    "write.table with tabs": "a\tb\tc\n" + TABS,
    "no corner, commas": "a,b,c\n" + ROWS,
    "decimal commas, tabs": "\ta\tb\tc\n" + TABS.replace(".", ","),
    "decimal commas, quoted": ',a,b,c\na,0,"1,5",2\nb,"1,5",0,3\nc,2,3,0\n',
    "aligned": "      a    b    c\na   0.0  1.5  2.0\nb   1.5  0.0  3.0\nc   2.0  3.0  0.0\n",
    "spaces after commas": "id, a, b, c, \n" + ROWS.replace(",", ", ").replace("\n", ", \n"),
    "trailing separators": ",a,b,c,\n" + ROWS.replace("\n", ",\n") + ",,,,\n",
    "title": "Distances, in km;;;\n;;;\n;a;b;c\n" + SEMICOLONS,
    "notes": "Exported by,Ann\nRows,3\ngenome,a,b,c\n" + ROWS,
    "group names": ",left,,right\n,a,b,c\n" + ROWS,
    "separator line": "sep=;\n;a;b;c\n" + SEMICOLONS,
    "margin": "Title,,,,\n,,a,b,c\n,a,0,1.5,2\n,b,1.5,0,3\n,c,2,3,0\n",
    "Windows": "\ufeff" + (",a,b,c\n" + ROWS).replace("\n", "\r\n"),
    "old Mac": (",a,b,c\n" + ROWS).replace("\n", "\r").rstrip(),
    "signs and exponents": ",a,b,c\na,+0,15E-1,2.\nb,.15e1,0,3\nc,2,3,0\n",
    "no header": ROWS,
    "row numbers before the ids": ",genome,a,b,c\n1,a,0,1.5,2\n2,b,1.5,0,3\n3,c,2,3,0\n",
    "savetxt with a header": "# a,b,c\n0.0e+00,1.5,2\n1.5,0.0e+00,3\n2,3,0.0e+00\n",
    "melted by R": '"","Var1","Var2","value"\n"1","a","b",1.5\n"2","a","c",2\n"3","b","c",3\n',
    "no side": "a,b,c\n0,1.5,2\n1.5,0,3\n2,3,0\n",
    "phylip square": "  3\na 0 1.5 2\nb 1.5 0 3\nc 2 3 0\n",
    "phylip upper": "3\na 1.5 2\nb 3\nc\n",
    "phylip wrapped flush left": "3\na 0.0 1.5\n2.0\nb 1.5 0.0\n3.0\nc 2.0 3.0\n0.0\n",
    "mash triangle": "\t3\na\nb\t1.5\nc\t2\t3\n",
    "pairs": "a b 1.5\na c 2\nb c 3\n",
    "pairs with header": "from,to,km,note\na,b,1.5,x\nc,a,2,y\nb,c,3,z\nc,c,0,\n",
}


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_spellings_of_one_matrix(write, text):
    table = read_distances(write(text))
    assert list(table.index) == list(table.columns) == ["a", "b", "c"]
    assert table.to_numpy().tolist() == SQUARE
    [block] = read_distance_blocks(write(text))
    assert block.loc[table.index, table.columns].equals(table)


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        (",007,NA,1e3\n007,0,1.5,2\nNA,1.5,0,3\n1e3,2,3,0\n", ["007", "NA", "1e3"]),
        ("v1.2,7,8,9\n7,0,1.5,2\n8,1.5,0,3\n9,2,3,0\n", ["7", "8", "9"]),
        ("genome,1.1,1.10,x\n1.1,0,1.5,2\n1.10,1.5,0,3\nx,2,3,0\n", ["1.1", "1.10", "x"]),
        ('"","X7","a.b","X.c"\n"7",0,1.5,2\n"a-b",1.5,0,3\n"#c",2,3,0\n', ["7", "a-b", "#c"]),
        ('"","V1","V2","V3"\n"1",0,1.5,2\n"2",1.5,0,3\n"3",2,3,0\n', ["1", "2", "3"]),
        ("7 8 9\n7 0 1.5 2\n8 1.5 0 3\n9 2 3 0\n", ["7", "8", "9"]),
        (",#1,#2,#3\n#1,0,1.5,2\n#2,1.5,0,3\n#3,2,3,0\n", ["#1", "#2", "#3"]),
        (',"a,b","c""d","e\nf"\n"a,b",0,1.5,2\n"c""d",1.5,0,3\n"e\nf",2,3,0\n', ["a,b", 'c"d', "e\nf"]),
        ("0 1.5 2\n1.5 0 3\n2 3 0\n", ["0", "1", "2"]),
        ("# from savetxt\n0,1.5,2\n1.5,0,3\n2,3,0\n", ["0", "1", "2"]),
        ("0,1,2\n0.0,1.5,2.0\n1.5,0.0,3.0\n2.0,3.0,0.0\n", ["0", "1", "2"]),
        ("# s1 s2 s3\n0 1.5 2\n1.5 0 3\n2 3 0\n", ["s1", "s2", "s3"]),
        ("# three test items\n0 1.5 2\n1.5 0 3\n2 3 0\n", ["0", "1", "2"]),
        ("7,8,9\n0.0e+00,1.5,2\n1.5,0.0e+00,3\n2,3,0.0e+00\n", ["7", "8", "9"]),
        ("7,0,1.5,2\n8,1.5,0,3\n9,2,3,0\n", ["7", "8", "9"]),
        ("1 2 1.5\n1 3 2\n2 3 3\n", ["1", "2", "3"]),
        ("i,j,d\n1,2,1.5\n1,3,2\n2,3,3\n", ["1", "2", "3"]),
        ("3\n1\n2 1.5\n3 2 3\n", ["1", "2", "3"]),
        ("3\nStrain 1  \nStrain 2  1.5\nStrain 3  2 3\n", ["Strain 1", "Strain 2", "Strain 3"]),
        ("3\nabcdefghi10\nabcdefghi21.5 0\nE. coli K 2 3 0\n", ["abcdefghi1", "abcdefghi2", "E. coli K"]),
        ("3\nsample_0001\nsample_0002 1.5\nsample_0003 2 3\n", ["sample_0001", "sample_0002", "sample_0003"]),
        ("\t3\nmy first genome\nb\t1.5\nmy third 1\t2\t3\n", ["my first genome", "b", "my third 1"]),
    ],
)
def test_ids_are_text(write, text, ids):
    table = read_distances(write(text))
    assert list(table.index) == list(table.columns) == ids
    assert table.to_numpy().tolist() == SQUARE


@pytest.mark.parametrize(
    ("text", "rows", "columns", "values"),
    [
        (",p,q\nx,1,2\n", "x", "pq", [[1, 2]]),
        ("new,p,q\nx,1,2\ny,3,4\nz,5,6\n", "xyz", "pq", [[1, 2], [3, 4], [5, 6]]),
        ("id,p,q\n1,2,0.5\n2,3,0.5\n3,1,0.5\n", "123", "pq", [[2, 0.5], [3, 0.5], [1, 0.5]]),
        ("id,7,8\n1,2,3\n", "1", "78", [[2, 3]]),
        ("id,7,8\nx,2,3\n", "x", "78", [[2, 3]]),
        ("id,p\nx,1\ny,2\n", "xy", "p", [[1], [2]]),
        ('"p" "q"\n"x" 1 2\n', "x", "pq", [[1, 2]]),
        ("p,q\n1.5,2\n3,4\n", "01", "pq", [[1.5, 2], [3, 4]]),
        ("#query\tp\tq\nx\t0.1\t0.2\n", "x", "pq", [[0.1, 0.2]]),
        ("0.5 1.5 2\n", "0", "012", [[0.5, 1.5, 2]]),
        ("0 1 2\n1 0 3\n2 3 0\n", "012", "012", [[0, 1, 2], [1, 0, 3], [2, 3, 0]]),
        ("7,8,9\n0,1,2\n1,0,3\n2,3,0\n", "789", "789", [[0, 1, 2], [1, 0, 3], [2, 3, 0]]),
        ('"7","8"\n5,16\n', "0", "78", [[5, 16]]),
        ("# 7,8\n5,16\n", "0", "78", [[5, 16]]),
        ("a\tb\t\na\tc\t2\nb\tc\t3\n", "abc", "abc", [[0, NAN, 2], [NAN, 0, 3], [2, 3, 0]]),
        ("0 0\n0 0\n", "01", "01", [[0, 0], [0, 0]]),
        ("p\tx\t0.1\t0\t4/1000\nq\tx\t0.2\t0\t3/1000\n", "x", "pq", [[0.1, 0.2]]),
        ("1\t2\t0.1\t0\t4/1000\n", "2", "1", [[0.1]]),
        ("p\tp\t0\t0\t9/9\nq\tp\t0.2\t0\t3/9\n", "p", "pq", [[0, 0.2]]),
        ("x p 1\nx q 2\ny p 3\ny q 4\n", "xy", "pq", [[1, 2], [3, 4]]),
        ("a b 1\n", "ab", "ab", [[0, 1], [1, 0]]),
        ("a b 1\nb a 2\n", "ab", "ab", [[0, 1], [2, 0]]),
        ("a b 1\nb c 2\n", "abc", "abc", [[0, 1, NAN], [1, 0, 2], [NAN, 2, 0]]),
        ("2\na 0 -1.0000\nb -1.0000 0\n", "ab", "ab", [[0, NAN], [NAN, 0]]),
        (",a,b,c\na,0,NA,2\nb,1,0,3\nc,2,3,0\n", "abc", "abc", [[0, NAN, 2], [1, 0, 3], [2, 3, 0]]),
        (";a;b\na;0;1,234\nb;1,234;0\n", "ab", "ab", [[0, 1.234], [1.234, 0]]),
    ],
)
def test_shapes_and_gaps(write, text, rows, columns, values):
    for table in (read_distances(write(text)), *read_distance_blocks(write(text))):
        assert (list(table.index), list(table.columns)) == (list(rows), list(columns))
        np.testing.assert_array_equal(table.to_numpy(), values)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no data"),
        (" \n,,\n", "no data"),
        ("# only this\n", "nothing but # comments"),
        (",a,b\n", "no rows of data"),
        (",a,b\na,0,1\na,1,0\n", "repeat: 'a'"),
        ("id,a,b\n1,0,1\n1,1,0\n2,1,1\n", "repeat: '1'"),
        (",a,a\na,0,1\nb,1,0\n", "columns' ids must be unique.*'a'"),
        (",a,,b\na,0,1,1\n", "column 3 has no id"),
        (",a,b\na,0,1\n,1,0\n", "line 3 has no id"),
        (",a,b\n\na,0,1\nb,#DIV/0!,0\n", "line 4 has '#DIV/0!', which is not a number"),
        (',"a\nb",c\n"a\nb",0,1\nc,x,0\n', "line 5 has 'x'"),
        (",a,b\na,0,1\nb,1,\x1b[0m\n", r"'\\x1b\[0m'"),
        (",a,b,c\na,0,1,2\nb,1,0,3\nc,2,3\n", "line 4 has 2 numbers, but the table has 3 columns"),
        (",a,b\na,0,1,2\nb,1,0\n", "line 2 has 3 numbers"),
        (',a,b\na,0,1\n"b,1,0\n', "line 3 opens a quote"),
        (",a,b\na,0,1\nb,1,0\nTotal,1,1\n", "'Total', seems to be a total"),
        ("\ta\tb\na\t0\t1,234\nb\t1,234\t0\n", "'1,234', which may have a decimal comma or a thousands"),
        (";a;b\na;0;1.234,5\nb;1;0\n", "'1.234,5'.*thousands"),
        ("a,1,2\nb,3,4\nc,5,6\n", "--format table.*--format pairs"),
        ("7,8\n0.5,1.5\n", "line 1 may be the columns' names or their values"),
        ("1 2 3\n4 5 6\n", "--format pairs.*--format bare"),
        ("a b 1\na c 2\na b 3\n", "from 'a' to 'b' is given twice"),
        ("a b oops\na c 2\nb c 3\n", "line 1 has 'oops'"),
        ("a b 1\na c 2\nb c\n", "line 3 has 2 cells"),
        ("3\na 0 1 2\nb 1 0 3\n", "counts 3 items, but the file ends after 2"),
        ("2\na 0 1\nb 1 0\nc 1 1\n", "line 4 comes after the 2 rows"),
        ("3\na 0 1 2\nb 1 0\nc 2 3 0\n", "'b' on line 3 needs 3 numbers, but has 2"),
        ("3\na 0 1 2\nb 1.25000 0 3 4\nc 2 3 0\n", "'b' on line 3 needs 3 numbers, but has 4"),
        ("2\na 0 1\na 1 0\n", "repeat: 'a'"),
        (">a\nACGT\n", "FASTA.*--metric"),
        (",a\na,0\0\n", "line 2 holds a NUL"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(write, text, cause):
    path = write(text)
    with pytest.raises(FileFormatError, match=cause) as refusal:
        read_distances(path)
    assert str(refusal.value).startswith(f"{path}: ")


def test_format_settles_what_is_ambiguous(write):
    path = write("1 2 3\n4 5 6\n")
    assert read_distances(path, "bare").to_numpy().tolist() == [[1, 2, 3], [4, 5, 6]]
    assert read_distances(path, "table").to_dict() == {"2": {"4": 5}, "3": {"4": 6}}
    assert read_distances(path, "pairs").loc["4", "5"] == 6
    assert read_distances(write("p x 1\nq x 2\n"), "mash").to_dict() == {"p": {"x": 1}, "q": {"x": 2}}
    assert read_distances(write(";a;b;c\n" + SEMICOLONS), ".CSV").to_numpy().tolist() == SQUARE


@pytest.mark.parametrize("format", ["phylip", "npy", "xlsx", "qza", "pairs"])
def test_a_wrong_format_is_refused(write, format):
    with pytest.raises(FileFormatError):
        read_distances(write(",a\na,0\n"), format)


def test_an_unknown_format_lists_the_known(write):
    with pytest.raises(ValueError, match=r"phylip.*got 'nexus'"):
        read_distances(write(ROWS), "nexus")
