"""Where the table is in a file."""

import hashlib
import io
import json

import pytest
from support import CASES, DATA, table

from gaintree.errors import GaintreeError
from gaintree.options.declarations import ReadOptions
from gaintree.table.formats.sources import open_table

CLEAN = {"sky": ["sun", "rain", "sun"], "t": [1, 2, 4], "y": ["no", "yes", "no"]}
ROWS = "sun,1,no / rain,2,yes / sun,4,no"


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        (f"Weather in May /  / sky,t,y / {ROWS} /  / ,,", "title"),
        (f"Weather, May /  / sky,t,y / {ROWS}", "title"),
        (f"Weather,, / Made by:,us, / ,, / sky,t,y / {ROWS}", "title"),
        (f"# made by a, b, c / sky,t,y / {ROWS}", "title"),
        ("sky\tt\ty / sun\t1\tno / rain\t2\tyes / sun\t4\tno / 总计\t\t14", "totals"),
        (f"sky,t,y / {ROWS} / Total,7,3", "totals"),
        (f"sky,t,y / {ROWS} /  / Source: the weather office", "note"),
        ("sky,t,y / sun,1,no /  / rain,2,yes / sun,4,no", "blank_rows"),
        ("sky,t,y / sun,1,no / sky,t,y / rain,2,yes / sun,4,no", "repeated_header"),
        ('"sky" "t" "y" / "1" "sun" 1 "no" / "2" "rain" 2 "yes" / "3" "sun" 4 "no"', "row_names"),
        (",sky,t,y / 0,sun,1,no / 1,rain,2,yes / 2,sun,4,no", "identifier"),
        (f"sky,t,y / {ROWS} / rain,9,", "no_class"),
        ("sky,t,y, / sun,1,no, / rain,2,yes, / sun,4,no,", "target"),
        ("sky,t,y / sun,1,no, / rain,2,yes, / sun,4,no,", "target"),
        ('sky , t , y / "sun" , 1 , no / rain, 2, "yes" / sun,4,no', "target"),
        ("sep=; / sky;t;y / sun;1;no / rain;2;yes / sun;4;no", "target"),
        ("sky，t，y / sun，1，no / rain，2，yes / sun，4，no", "target"),
        (
            "| sky | t | y | / |---|---|---| / | sun | 1 | no | / | rain | 2 | yes | / | sun | 4 | no |",
            "target",
        ),
    ],
)
def test_what_surrounds_the_table_changes_nothing(read, text, notice):
    found = read(text)
    assert found.values == CLEAN
    assert notice in found.notices


def test_rows_that_only_resemble_margins_are_data(read):
    assert read("kind,y / part,1 / none,0 / total,1")["kind"] == ["part", "none", "total"]
    assert read("a,b,y / p,1,1 / q,2,0 / Total,3,1")["a"] == ["p", "q"]
    assert read("colour,y / #fff,a / #000,b")["colour"] == ["#fff", "#000"]
    assert read("p,yes / p,yes / p,yes / q,no / q,no")["column 1"] == list("pppqq")
    assert read("name,2019,2020,y / a,1,2,p / a,3,4,q / b,5,6,p / b,7,8,q").schema.names == [
        "name",
        "2019",
        "2020",
    ]


def test_a_row_without_a_class_is_counted(read):
    found = read("a,y / p,yes / q, / r,?")
    assert (found.provenance.rows, found.provenance.rows_without_class) == (1, 2)
    assert found.dataset.cells().rows() == [("p", "yes")]


@pytest.mark.parametrize(
    "text", ["sun  1  no / rain  2  yes / sun  4  no", " sun   1 no / rain 2   yes / sun    4 no", ROWS]
)
def test_no_header(read, text):
    assert list(read(text).values.values()) == list(CLEAN.values())
    assert read(text).provenance.header is False
    assert read(text, names="sky,t,y").values == CLEAN


@pytest.mark.parametrize(
    "text",
    [
        "A,B,y / a,b,yes / b,a,no",
        "a,b,c / a,a,yes / b,b,no / a,b,no / b,a,yes",
        "x,y,class / x,y,p / y,x,q / x,x,p",
        "smoker,sex,cancer / smoker,m,cancer / non,f,healthy / smoker,f,cancer / non,m,healthy",
        "400,410,420,kind / 0.1,0.2,0.3,a / 0.2,0.4,0.1,b / 0.3,0.1,0.2,a / 0.5,0.5,0.5,b",
    ],
)
def test_names_that_resemble_values(read, text):
    assert list(read(text).values) == text.split(" / ")[0].split(",")


@pytest.mark.parametrize(
    "text",
    [
        "5.1,3.5,rare / 4.9,3.0,usual / 6.1,2.2,usual / 5.0,2.0,usual",
        "1.1,2.2,3.3,a / 4.0,1.0,2.0,b",
        "7, 2, 1 / 4, 5, 1 / 3, 1, 0",
        "0,697 0,46 是 / 0,774 0,376 否 / 0,5 0,3 是",
    ],
)
def test_values_that_resemble_names(read, text):
    found = read(text)
    assert (len(found.dataset), set(found.kinds.values())) == (text.count(" / ") + 1, {"number"})


def test_two_blanks_part_cells_that_hold_one(read):
    assert read("young  no lenses / old  soft / young  no lenses")["column 2"] == [
        "no lenses",
        "soft",
        "no lenses",
    ]


def test_names_and_header_options(read):
    assert read(f"a,b,c / {ROWS}", names="sky,t,y").values == CLEAN
    assert read("1,2 / 3,4 / 5,4", header=True).schema.names == ["1"]
    assert read("a,b / c,d", header=False)["column 1"] == ["a", "c"]
    assert read("a:b / c:d", separator=":").values == {"a": ["c"], "b": ["d"]}


def test_a_bom_does_not_hide_the_first_column(read):
    assert read("\ufeffy,a\np,1\nq,2\n".encode(), target="y")["y"] == ["p", "q"]


@pytest.mark.parametrize(
    ("word", "encoding", "named"),
    [
        ("青绿", "gbk", "gb18030"),
        ("青绿", "utf-16", "utf-16"),
        ("âgé", "cp1252", "cp1252"),
        ("Größe", "cp1252", "cp1252"),
        ("Deë Gédö-Feçsübü", "utf-8", "utf-8"),
        ("Nisu 👩‍🔬 ✅", "utf-8", "utf-8"),
        ("молодой", "utf-8", "utf-8"),
    ],
)
def test_encodings(read, word, encoding, named):
    found = read((DATA / "lenses.csv").read_text().replace("young", word).encode(encoding))
    assert (found["age"][0], found.provenance.encoding) == (word, named)


def test_the_encoding_option(read):
    assert read("a,y\nżółć,p\n".encode("cp1250"), encoding="cp1250")["a"] == ["żółć"]


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("a,b,y / p,q,r / p,q,r,s / p,q,r", {}, "Line 3 has 4 cells, and the header has 3"),
        ("a,b,y / p,q,r,s / t,u,v / p,q,r", {}, "Line 2 has 4 cells"),
        ("a,b,y / p,q,r / p,r / p,q,r", {}, "Line 3 has 2 cells"),
        ("a,b,y / p,q,r / p,q,r / p,r", {}, "Line 4 has 2 cells"),
        ('a,y / "two\nlines",p / q,r,s / t,u', {}, "Line 4"),
        ("a,y, / p,q, / p,q,r / t,u,", {}, "no name"),
        ('a,y / p,"q / r,s', {}, "Line 2 has a quotation mark"),
        ("a,a,y / 1,2,p", {}, "2 columns are named 'a'"),
        (b"", {}, "is empty"),
        ("a,b,y", {}, "header and no rows"),
        ("y / p / q", {}, "only one column"),
        (b"\x89PNG\r\n\x1a\n\0\0", {}, "PNG image"),
        (b"\x1f\x8b\x08broken", {}, "gzip"),
        (b"PK\x03\x04broken", {}, "workbook"),
        ("a,Play / 1,p", {"target": "Pley"}, "Did you mean 'Play'"),
        ("a,y / 1,p", {"ignore": "a"}, "No column is left"),
        ("a,y / 1,p", {"names": "a,b,c"}, "3 names.*2 columns"),
        ("a,y / 1,p", {"encoding": "klingon"}, "unknown"),
        (b"a,y\n\xe9,p\n", {"encoding": "utf-8"}, "Line 2"),
        (DATA / "absent.csv", {}, "No such file"),
        ("a,y / " + "x" * 10_001 + ",p", {}, "limit is 10,000"),
        ("a,y / " + "x" * 200_000 + ",p", {}, "Line 2.*limit"),
        ("x," * 20_000 + "y", {}, "20,001 columns"),
        ({"a": [1, 2] * 2501, "y": [f"c{n}" for n in range(5002)]}, {}, "5,002 classes"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_refusals_name_the_cause(read, source, options, message):
    with pytest.raises(GaintreeError, match=message):
        read(source, **options)


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"a,y\n007,p\n")))
    assert open_table("-", ReadOptions()).frame().rows() == [("007", "p")]


def test_the_digest_is_of_the_bytes(read):
    data = "a,y\r\n1,p\r\n".encode("utf-16")
    assert read(data).provenance.sha256 == hashlib.sha256(data).hexdigest()


def test_csv_spectrum():
    folder = table("lenses.data").parent / "csv-spectrum"
    paths = sorted(folder.glob("csvs/*.csv"))
    assert len(paths) == 11
    for path in paths:
        expected = json.loads((folder / "json" / f"{path.stem}.json").read_text(encoding="utf-8"))
        assert open_table(path, ReadOptions()).frame().fill_null("").to_dicts() == expected, path.name


def test_a_padded_title_above_two_columns(read):
    assert read("Title, / a,y / p,yes / q,no").values == {"a": ["p", "q"], "y": ["yes", "no"]}


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        *((word, "cp1252") for word in ("Zürich", "São", "Köln", "Málaga", "it’s")),
        ("是", "gbk"),
        ("年轻", "gbk"),
    ],
)
def test_one_cell_outside_ascii(read, word, encoding):
    rows = "Paris,1,no\nRome,2,yes\n" * 100
    assert read(f"city,n,y\n{rows}{word},3,no\n{rows}".encode(encoding))["city"][200] == word


def test_short_files_in_other_encodings(read):
    assert read(CASES / "turkish-cp1254.csv")["Sıcaklık"][:3] == ["sıcak", "ılık", "soğuk"]
    assert read("天気,遊ぶ\n晴れ,いいえ\n雨,はい\n".encode("cp932"))["天気"] == ["晴れ", "雨"]
    assert read(("sex,ok\n" + "男,是\n女,否\n" * 5).encode("gbk"))["sex"][:2] == ["男", "女"]


def test_a_guess_without_support_is_refused(read):
    data = "sky,y\n晴,no\nrain,yes\n".encode("gbk")
    with pytest.raises(GaintreeError, match="give --encoding: gbk"):
        read(data)
    assert read(data, encoding="gbk")["sky"] == ["晴", "rain"]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-32"])
def test_text_outside_ascii_far_down_a_file(read, encoding):
    text = "city,y\n" + "Paris,no\nRome,yes\n" * 15_000 + "北京,no\n上海,yes\n"
    assert read(text.encode(encoding))["city"][-2:] == ["北京", "上海"]


def test_one_damaged_byte_in_utf_8_is_not_taken_for_another_encoding(read):
    with pytest.raises(GaintreeError, match=r"Line 42|--encoding"):
        read(("colour,y\n" + "青绿,是\n乌黑,否\n" * 20).encode() + b"\xe9,x\n")


def test_a_tiny_table_of_words_never_loses_a_row_unnoticed(read):
    assert read("sunny,hot,no / rain,mild,yes / fog,cool,yes")["column 3"] == ["no", "yes", "yes"]
    assert "header" in read("sunny,hot,stay / rain,mild,go / fog,cool,go").notices


def test_survey_exports_have_further_headings(read):
    qualtrics = 'Q1,Q2 / Your age?,Buy? / "{""ImportId"":""Q1""}","{""ImportId"":""Q2""}" / 21,yes / 33,no'
    assert read(qualtrics).values == {"Q1": [21, 33], "Q2": ["yes", "no"]}
    monkey = read("Collector,Age?,Buy? / ,Response,Response / web,21,yes / web,33,no")
    assert (monkey["Age?"], monkey.notices["subheadings"]) == ([21, 33], {"count": 1})


def test_the_unnamed_index_of_a_sample_is_set_aside(read):
    assert read(",a,y / 17,p,u / 4,p,v / 120,q,u / 33,q,u").identifiers == ["column 1"]


def test_as_many_title_and_totals_lines_as_rows(read):
    assert read("Sales,, / In euros,, / n,a,y / 1.5,p,u / 2,q,v / Total,,")["n"] == [1.5, 2]


def test_sql_statements_are_named(read):
    with pytest.raises(GaintreeError, match="SQL statements"):
        read("INSERT INTO t VALUES ('p',1); / INSERT INTO t VALUES ('q',2);")


@pytest.mark.parametrize(
    "words", ["红 绿 蓝", "优 良 差", "热 冷", "晴 阴 雨", "好 坏", "对 错", "青绿 乌黑"]
)
def test_a_few_chinese_words_are_read_or_refused_and_never_garbled(read, words):
    data = "".join(["v,y\n", *(f"{word},yes\n" for word in words.split() * 9)]).encode("gbk")
    try:
        assert read(data)["v"] == words.split() * 9
    except GaintreeError as error:
        assert "--encoding: gbk" in str(error)


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        ("날씨 온도 습도 바람 맑음 흐림 더움 보통 추움 아니오 높음 약함 강함 운동 서울 부산", "cp949"),
        ("天氣 晴 雨", "big5"),
        ("男 女", "cp932"),
        ("słońce deszcz", "cp1250"),
    ],
)
def test_a_few_words_of_other_languages(read, words, encoding):
    data = "".join(["v,y\n", *(f"{word},yes\n" for word in words.split() * 9)]).encode(encoding)
    assert read(data)["v"] == words.split() * 9


@pytest.mark.parametrize("comma", ",，、")
def test_every_list_takes_the_same_commas(read, comma):
    found = read("p,1,n / q,x,y / p,z,n / q,2,y", names=f"a{comma}b{comma}c", missing=f"x{comma}z")
    assert found.values == {"a": list("pqpq"), "b": [1, None, None, 2], "c": list("nyny")}
    assert read("a,y / p,是 / q,否", class_order=f"是{comma}否").schema.classes == ("是", "否")


def test_a_name_with_a_comma_may_stand_in_a_list(read):
    assert read('"Size, m2",b,c,y / 1,2,3,p / 4,5,6,q', ignore="Size, m2,b").schema.names == ["c"]


def test_many_single_chinese_characters_are_not_taken_for_korean(read):
    cells = list("红绿蓝白黑灰大低高冷好坏差东北多干风快慢春冬安百包本布草茶")
    assert read("".join(["v,y\n", *(f"{cell},a\n" for cell in cells * 3)]).encode("gbk"))["v"] == cells * 3
