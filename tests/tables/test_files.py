"""Files as programs save them: headers, notations, totals, and what lies beyond the sample."""

import csv
import io
import math

import numpy as np
import pandas as pd
import pytest

from coursekit.tables import text
from coursekit.tables.reading import read_table, read_with_notices, tables_in

pytestmark = pytest.mark.filterwarnings("error")

TOWNS = "Akaa;16;2,5\nIi;10;1,5\nOulu;200;3\nPori;80;4\nSalo;50;2\n"


def read(content, **options):
    table, notices = read_with_notices(content.encode(), **options)
    return table.astype(object).where(table.notna(), None).to_dict("list"), notices


def long_file(odd_line, header="n;k;x"):
    """1,000 rows, with the odd one on line 779, where no sample looks."""
    lines = [f"row {i};{i + 1};{i},5" for i in range(1000)]
    lines[777] = odd_line
    return "\n".join([header, *lines])


@pytest.mark.parametrize("index", [False, True])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("width", [2, 3, 12])
def test_an_array_saved_by_pandas_has_names(width, separator, index):
    X = np.random.default_rng(width).normal(size=(8, width))
    table = read_table(pd.DataFrame(X).to_csv(sep=separator, index=index).encode())
    assert list(table) == ["column 1"] * index + [str(i) for i in range(width)]
    np.testing.assert_allclose(table.iloc[:, -width:], X, rtol=1e-13)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (",0\n0,5\n1,7", {"column 1": [0, 1], "0": [5, 7]}),
        ("0;1\n1;1\n0;1", {"column 1": [0, 1, 0], "column 2": [1, 1, 1]}),
        ('"x" "y"\n"1" 1.5 "a"\n"2" 3 "b"', {"column 1": [1, 2], "x": [1.5, 3], "y": ["a", "b"]}),
        ('"x"\n"a b" 1.5\n"c" 3', {"column 1": ["a b", "c"], "x": [1.5, 3]}),
        ('"x","y"\n"a",1,5\n"b",2,7', {"column 1": ["a", "b"], "x": [1, 2], "y": [5, 7]}),
        ("x\ty\na\t1\t5\nb\t2\t7", {"column 1": ["a", "b"], "x": [1, 2], "y": [5, 7]}),
        ("x;y\n1;5;\n2;7;", {"x": [1, 2], "y": [5, 7]}),
        ("x,y\n3504.,$12.50\n3693.,-$3", {"x": [3504, 3693], "y": [12.5, -3]}),
        ("x,y\n(12.75),($3.50)\n2.5,$4.00", {"x": [-12.75, 2.5], "y": [-3.5, 4]}),
        ("x;y\n1 012,75-;65-\n2,5;(1)", {"x": [-1012.75, 2.5], "y": ["65-", "(1)"]}),
        ('x,y\n£ 5,"$1,200.50"\n£ 7,$-3', {"x": [5, 7], "y": [1200.5, -3]}),
        ("x,y\nInfinity,1.5\n2,-inf", {"x": [math.inf, 2], "y": [1.5, -math.inf]}),
        ("x,y\n１２,１．５\n3,－２", {"x": [12, 3], "y": [1.5, -2]}),
        ("n,x,c\n-,kg,-\na,1,u\nb,2,v", {"n": ["a", "b"], "x kg": [1, 2], "c": ["u", "v"]}),
        ("n,x,y\n-,kg,-\n1,2,4\n3,5,9", {"n": [1, 3], "x kg": [2, 5], "y": [4, 9]}),
        ("n,x\n,-\na,1\nb,2", {"n": ["a", "b"], "x": [1, 2]}),
        ("x\n1.5\n2\n\nSource: own", {"x": [1.5, 2]}),
        ("x,y\nkg,-\n1,7\n3,5", {"x kg": [1, 3], "y": [7, 5]}),
        ("n;x\nAnn;1\nBo;2\nMax;3", {"n": ["Ann", "Bo", "Max"], "x": [1, 2, 3]}),
        ("n;x\nKOKO MAA;2,5\nIi;2\nOulu;3", {"n": ["KOKO MAA", "Ii", "Oulu"], "x": [2.5, 2, 3]}),
        ('n,x\r\n"a\r\n\r\nb",1\r\n,\r\n"5"" c",2', {"n": ["a\n\nb", '5" c'], "x": [1, 2]}),
        ("n\tx\n\t\na\t\t1\nb\t2", {"n": ["a", "b"], "x": [1, 2]}),
    ],
)
def test_headers_and_notations(content, expected):
    assert read(content) == (expected, [])


def test_true_and_false_are_booleans():
    table = read_table("a;b;x\nTrue;TOSI;1\nFalse;;2\nTRUE;EPÄTOSI;3".encode())
    assert table["a"].dtype == bool
    assert table["a"].tolist() == [True, False, True]
    assert table["b"].tolist() == [True, pd.NA, False]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("word", ["ä", "Öö", "Hämeenlinna", "Åland €", "š"])
def test_a_single_finnish_letter_decodes_however_far_down(word, encoding):
    mark = "\ufeff" if encoding == "utf-16-be" else ""
    for content, row in (f"n;x\r\n{word};1", 0), (long_file(f"{word};1;2"), 777):
        assert read_table((mark + content).encode(encoding))["n"][row] == word


@pytest.mark.parametrize(
    ("first", "last", "lines"),
    [
        ("", "Keskiarvo;71,2;2,6\nKeskihajonta;77,5;0,96", [7, 8]),
        ("", "Min;10;1,5\nMax;200;4\nMedian;50;2,5", [7, 8, 9]),
        ("KOKO MAA;356;2,6\n", "", [2]),
        ("KOKO MAA;5500;2,6\n", "", [2]),
        ("Suomi;356;2,6\n", "Keskiarvo;71,2;2,6", [2, 8]),
    ],
)
def test_rows_that_sum_up_the_others_are_left_out(first, last, lines):
    table, notices = read_with_notices(f"kunta;väki;x\n{first}{TOWNS}{last}".encode())
    pd.testing.assert_frame_equal(table, read_table(f"kunta;väki;x\n{TOWNS}".encode()))
    assert notices == [f"Line {line} is left out: it sums up the others." for line in lines]


def test_the_largest_town_and_a_town_called_max_stay():
    table, notices = read(f"kunta;väki;x\nHelsinki;650;9\n{TOWNS}Max;1;1\nTotal;1007;23")
    assert (len(table["x"]), len(notices)) == (7, 1)


def test_a_rare_class_called_average_is_no_total():
    table, notices = read(long_file("Average;1;2") + "\nAverage;3;4")
    assert (len(table["x"]), notices) == (1001, [])


def test_a_title_over_a_year_is_not_taken_for_r_s_header():
    with pytest.raises(ValueError, match="line 2 may be column names"):
        read('"Väki"\n"Alue";"2020"\n"Ii";5\n"Oulu";70')


def test_a_last_row_with_only_a_name_is_said():
    table, notices = read(f"kunta;väki;x\n{TOWNS}Vaasa\n\nLähde: oma\nTilastokeskus")
    assert len(table["x"]) == 5
    assert notices == ["Line 7 is left out: it holds only 'Vaasa'."]


@pytest.mark.parametrize(
    ("line", "k", "x", "notice"),
    [
        ("a;NA;..", None, None, ""),
        ("a; NA ;1 234,5", None, 1234.5, ""),
        ("a;2,5;Infinity", 2.5, math.inf, ""),
        ("a;−3;7", -3, 7, ""),
        ('"a;b";"007";7', "007", 7, ""),
        ('5" disk;007;7', "007", 7, ""),
        ('"a\n;\nb";007;7', "007", 7, ""),
        ("a;12345678901234567;7", "12345678901234567", 7, ""),
        ("a;many;7", "many", 7, "'many' on line 779"),
        ("a;1;2.5", 1, "2.5", "'2.5' on line 779"),
        ("a;1;2;;", 1, 2, ""),
    ],
)
def test_an_odd_cell_beyond_the_sample_is_read_as_in_it(line, k, x, notice):
    table, notices = read(long_file(line))
    assert (len(table["k"]), table["k"][777], table["x"][777]) == (1000, k, x)
    assert [notice in said for said in notices] == [True] * bool(notice)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a;1", "Line 779 has 2 cell"),
        ('"a;b";1', "Line 779 has 2 cell"),
        ("a;1;2;3", "Line 779 has 4 cell"),
        ('"a;1;2', "quotation mark on line 779"),
        ("n;k;x", "Another table .* line 779"),
        ("\nc;d;e", "Another table .* line 780"),
        ("a;1.000;2", "'1.000' on line 779 may have decimals or thousands"),
    ],
)
def test_a_fault_beyond_the_sample_is_refused(line, message):
    with pytest.raises(ValueError, match=message):
        read(long_file(line))


@pytest.mark.parametrize("seed", range(25))
def test_awkward_text_comes_back_as_the_csv_module_wrote_it(seed):
    rng = np.random.default_rng(seed)
    pieces = ["a", "ö", '"', ",", ";", "\n", " 0", "\t", "#"]
    names = ["x" + "".join(rng.choice(pieces, rng.poisson(0.7))) + "y" for _ in range(300)]
    table = pd.DataFrame({"k": rng.integers(99, size=300), "name": names, "x": rng.random(300)})
    quoting = [csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC][seed % 2]
    table.to_csv(file := io.StringIO(), sep=",;\t"[seed % 3], index=False, quoting=quoting)
    pd.testing.assert_frame_equal(read_table(file.getvalue().encode()), table)


def test_the_empty_rows_that_excel_saves_hide_nothing():
    assert read("a,b\n1,2\n" + ",\n" * 5000 + "3,5\n" + ",\n" * 9) == (
        {"a": [1, 3], "b": [2, 5]},
        [],
    )


def test_a_very_long_cell_is_read():
    essay = "words, and more " * 8750 + "words"
    assert read(f'n,x\n"{essay}",1\nb,2')[0] == {"n": [essay, "b"], "x": [1, 2]}


def test_too_many_lines_or_columns_are_refused(monkeypatch):
    with pytest.raises(ValueError, match="50,000 columns"):
        read("1," * 60_000)
    with pytest.raises(ValueError, match="2,000,000 characters on a line"):
        read("x\n" + "y" * 2_000_001)
    monkeypatch.setattr(text, "LINE_LIMIT", 1000)
    with pytest.raises(ValueError, match="1,000 lines"):
        read("1\n" * 1001)


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        ("n;x\na;1,234", {}, 'Give --decimal "," if they are decimals, or --decimal "." if'),
        ("1,5\n2,7", {}, 'Give --separator "," for two'),
        ("0;1;2\n5;3;1", {}, "Give --header the line number"),
        ("x\n1", {"header": 9}, "Count --header from 1"),
        ("x\n1", {"decimal": "x"}, "--decimal must be one of"),
    ],
)
def test_a_command_is_told_its_own_options(content, options, words):
    with pytest.raises(ValueError, match=words):
        read(content, command=True, **options)


def test_a_folder_offers_no_lock_files(tmp_path):
    for name in "b.XLSX", "a.csv", "~$b.XLSX", "._a.csv", "notes.docx":
        (tmp_path / name).touch()
    (tmp_path / "folder.csv").mkdir()
    assert [path.name for path in tables_in(tmp_path)] == ["a.csv", "b.XLSX"]
    with pytest.raises(ValueError, match="lock file"):
        read_table(tmp_path / "~$b.XLSX")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["00100", "33100"], ["00100", "33100"]),
        (["12345678901234567", "12345678901234568"], ["12345678901234567", "12345678901234568"]),
        (["True", "False"], [True, False]),
    ],
)
def test_values_that_repeat_keep_their_kind(cells, values):
    table, _ = read("x,c\n" + "".join(f"{i},{cell}\n" for i, cell in enumerate(cells * 30)))
    assert list(map(repr, table["c"])) == list(map(repr, values * 30))
