import pandas as pd
import pytest

from widthwise.files.errors import FileFormatError
from widthwise.files.labels import read_labels

ROWS = "s1,gut\ns2,left palm\ns3,gut\n"


def as_dict(column):
    return {key: None if pd.isna(value) else value for key, value in column.items()}


@pytest.mark.parametrize(
    "text",
    [
        "id,label\n" + ROWS,
        "donor,where\n" + ROWS,
        ",0\n" + ROWS,
        ROWS,
        "# a comment, of two cells\n" + ROWS,
        "Study of 2024\n\nid,label\n" + ROWS,
        "Study of 2024\ndonor,where\n" + ROWS,
        "Exported by,Ann\nRows,3\n\nid,label\n" + ROWS,
        "id,label\ns1,gut\n\ns2,left palm\n,\ns3,gut",
        " id ; label \n s1 ; gut \n s2 ; left palm \n s3 ; gut \n",
        '"","sample","site"\n"1","s1","gut"\n"2","s2","left palm"\n"3","s3","gut"\n',
        ",site,id\n9,gut,s1\n4,left palm,s2\n5,gut,s3\n",
        "label,id\ngut,s1\nleft palm,s2\ngut,s3\n",
        '"x"\n"s1" "gut"\n"s2" "left palm"\n"s3" "gut"\n',
        "#SampleID\tsite\n#q2:types\tcategorical\n#A comment\n" + ROWS.replace(",", "\t"),
        "sample-id\tsite\t\n#q2:types\tcategorical\t\n" + ROWS.replace(",", "\t").replace("\n", "\t\r\n"),
    ],
)
def test_spellings_of_one_file(write, text):
    labels = read_labels(write(text))
    assert list(labels.columns) == ["label"]
    assert as_dict(labels["label"]) == {"s1": "gut", "s2": "left palm", "s3": "gut"}


def test_only_blanks_and_an_unquoted_na_are_missing(write):
    text = 'id,label\n007,NA\nNA,"NA"\n1e3,None\na,\nb\nc,""\nd,01\ne,1.0\nf, NA \ng,nan\n'
    assert as_dict(read_labels(write(text))["label"]) == {
        **dict.fromkeys(["007", "a", "b", "c", "f"]),
        **{"NA": "NA", "1e3": "None", "d": "01", "e": "1.0", "g": "nan"},
    }


@pytest.mark.parametrize("text", ["1,0\n2,1\n3,1\n", "ann,x\nbob,y\ncy,y\n", "s1,\ns2,y\ns3,y\n"])
def test_a_first_row_that_may_be_data_is_kept(write, text):
    labels = read_labels(write(text))["label"]
    assert labels.iloc[-2:].notna().all()
    assert len(labels.dropna()) == 3 - ("s1,\n" in text)


def test_row_numbers_stay_the_ids_beside_a_column_of_subjects(write):
    repeated = read_labels(write(",subject,site\n0,ann,x\n1,ann,y\n"), "site")
    named = read_labels(write(",subject,site\n0,ann,x\n1,bob,y\n"), "site", "subject")
    assert as_dict(repeated["label"]) == as_dict(named["label"]) == {"0": "x", "1": "y"}


def test_columns_are_chosen_by_name(write):
    path = write("who,smoker,Ward,taxon\nann,smoker,NA,k;p;c\nbob,not,B,k;p;c\n")
    labels = read_labels(path, "smoker", "ward")
    assert list(labels.columns) == ["label", "group"]
    assert as_dict(labels["label"]) == {"ann": "smoker", "bob": "not"}
    assert as_dict(labels["group"]) == {"ann": None, "bob": "B"}
    assert read_labels(write("id,ward,sick\na,A,yes\n"), group_column="ward")["label"].tolist() == ["yes"]
    assert read_labels(write("s1,3,x\ns2,4,y\n"), "3")["label"].tolist() == ["x", "y"]


@pytest.mark.parametrize(
    ("text", "column", "cause"),
    [
        ("id,site,year\na,x,1\n", None, "'site', 'year'. Name one with --label-column"),
        ("s1,x,1\ns2,x,2\n", None, "'2', '3'. Name one"),
        ("id,site\na,x\n", "place", "no column is called 'place'.*'site'"),
        ("id,site,site\na,x,y\n", "site", "several columns are called 'site'"),
        ("id,site\na,x\nb,y\na,x\n", None, "repeat: 'a'"),
        ("id,site\na,x\n,y\n", None, "line 3 has no id"),
        ("id,site\na,x\nb,y,z\n", None, "line 3 has 3 cells"),
        ("id\na\nb\n", None, "labels in another"),
        ("gut\ngut\nskin\n", None, "labels in another"),
        ("id,site\n", None, "no rows"),
    ],
)
def test_refusals(write, text, column, cause):
    with pytest.raises(FileFormatError, match=cause):
        read_labels(write(text), column)
