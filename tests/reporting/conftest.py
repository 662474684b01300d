import csv
import logging

import pytest

AWKWARD = ["08:15", "<30", "R&D", "a|b", "*x*", 'say "hi"', "a\\b", "<script>", "=1+1", "[a](b)", "`c`"]


@pytest.fixture(autouse=True)
def no_typesetter_warnings(caplog):
    yield
    logged = [each.getMessage() for each in caplog.get_records("call") if each.levelno >= logging.WARNING]
    assert not [message for message in logged if message.startswith(("WeasyPrint", "Graphviz"))]


@pytest.fixture
def save_rows(tmp_path):
    def save(rows, name="table.csv"):
        with (tmp_path / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        return tmp_path / name

    return save


@pytest.fixture
def awkward(save_rows):
    """A table whose names, values and classes are all markup in some language; and those texts."""
    rows = [[value, AWKWARD[at % 4 + 4]] for at, value in enumerate(AWKWARD)] * 2
    return save_rows([["<i>a</i> & b", "</script>"], *rows]), [*AWKWARD, "<i>a</i> & b", "</script>"]
