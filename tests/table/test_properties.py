"""Seeded random tables and random damage."""

import csv
import io
import random
import re
import tomllib

import pytest

from gaintree.errors import GaintreeError
from gaintree.model.provenance import Notice
from gaintree.wording.notice_text import notice_text
from gaintree.wording.words import CATALOGUES, Words

WORDS = [
    "red",
    "dark blue",
    "a,b",
    "x;y",
    'say "hi"',
    "two\nlines",
    "青绿",
    "é",
    "a|b",
    "<30",
    "it's",
    "#1",
    "tab\there",
]


def random_table(rng, rows):
    columns = {}
    for place in range(rng.randint(1, 5)):
        if rng.random() < 0.5:
            pool = rng.sample(WORDS, 3)
        else:
            pool = [rng.randint(-99_999, 99_999) / 100 + 0.0625 for _ in range(rows)]
        columns[f"part {place}"] = [
            None if row > 2 and rng.random() < 0.1 else rng.choice(pool) for row in range(rows)
        ]
    return columns | {"class": [rng.choice(["yes", "no"]) for _ in range(rows)]}


def in_random_dialect(rng, columns):
    separator, ending = rng.choice(",;\t|"), rng.choice(["\n", "\r\n"])
    mark, missing = rng.choice(".,"), rng.choice(["", "?", "N/A"])
    file = io.StringIO()
    file.write(rng.choice(["", ending, f"Survey results{ending}{ending}"]))
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(file, delimiter=separator, lineterminator=ending, quoting=quoting)
    writer.writerow(columns)
    for row in zip(*columns.values(), strict=True):
        writer.writerow(
            repr(cell).replace(".", mark) if isinstance(cell, float) else cell or missing for cell in row
        )
    file.write(ending * rng.randint(0, 2))
    return file.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))


def test_random_tables_in_random_dialects_read_back(read):
    for seed in range(300):
        rng = random.Random(seed)
        columns = random_table(rng, rng.randint(6, 30))
        assert read(in_random_dialect(rng, columns)).values == columns, seed


def outcome(read, data):
    try:
        found = read(data)
    except GaintreeError as error:
        return str(error)
    return found.values, found.schema.attributes, found.provenance.notices


SAMPLES = [
    b'Title\n\nid,when,v,c,y\n1,2024-01-05,"1,200.5",red,a\n'
    b'2,13/02/2024,5%,"x ""y""",b\n3,5 Jan 24 1:00 pm,NA,red,a\nTotal,,3,,\n',
    b"1  1.5  a b\n2  2.5  c\n3  4e2  c\n",
    b"% c\n@relation r\n@attribute n real\n@attribute 'a b' {p,'q r'}\n@attribute d date\n"
    b"@attribute y {u,v}\n@data\n1,p,2024-01-01,u\n?,'q r',?,v\n{0 3, 2 ?, 3 v}\n",
    b'[{"a": 1, "b": {"c": "x"}, "y": true}, {"a": 2.5, "b": {"c": null}, "y": false}]',
    b'{"a": [1, 2], "b": ["p", "q"], "y": [0, 1]}',
    b'{"columns": ["a", "y"], "data": [[1, "p"], [2, "q"]]}',
]
NOISE = [
    *(bytes([byte]) for byte in b",;\t \n\r\"'{}[]%?#-.:09e\\\0\xff"),
    b"",
    b"\n\n",
    b"null",
    b"[]",
    b"{}",
    "青".encode(),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("sample", SAMPLES, ids=range(len(SAMPLES)))
def test_damage_gives_a_table_or_a_one_line_error(read, sample):
    rng = random.Random(0)
    for _ in range(400):
        data = bytearray(sample)
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(data) + 1)
            data[start : start + rng.choice([0, 1, 1, 3, 20])] = rng.choice(NOISE)
        result = outcome(read, bytes(data))
        if isinstance(result, str):
            assert "\n" not in result and result.endswith((".", "?")), data
        else:
            assert len({len(cells) for cells in result[0].values()}) == 1, data
            assert all(notice_text(notice, Words("zh")) for notice in result[2])


def test_both_languages_have_every_notice_with_the_same_fields():
    def fields(lang):
        messages = tomllib.loads((CATALOGUES / lang / "notices.toml").read_text(encoding="utf-8"))
        return {code: set(re.findall(r"\{(\w+)\}", str(message))) for code, message in messages.items()}

    assert fields("en") == fields("zh")
    assert notice_text(Notice("no_class", {"count": 2}), Words()) == "2 rows have no class and were left out."
