"""Awkward tables, and a guard that lets no Graphviz warning pass."""

import logging
import shutil
from functools import cache
from itertools import product

import polars as pl
import pytest
from support import table

import gaintree

HOSTILE = [
    *("08:15", "<30", "R&D", "a|b", "*x*", 'say "hi"', "it's", "back\\slash", "end\\", "a\\N", "\\G\\n"),
    *("<script>", "=1+1", "]", "&amp;", "{x}", "<b>"),
]
SCRIPTS = ["中文取值", "שלום עולם", "مرحبا بالعالم", "Привет"]


def by_value(values):
    rows = [(value, f"c{index % 3}") for index, value in enumerate(values)] * 3
    return gaintree.fit(pl.DataFrame(rows, schema=["value", "class"], orient="row"), keep="value")


def long_names():
    name = "How satisfied were you with the overall quality of the service in the last year?"
    classes = [f"A rather long name for the class of customers number {index}" for index in range(12)]
    answers = [f"{'W' * 30} {index}" if index == 3 else f"answer {index}" for index in range(12)]
    return gaintree.fit(pl.DataFrame({name: answers * 3, name.upper(): classes * 3}), keep=[name])


def parity():
    rows = [(*bits, str(bits.count("yes") % 2)) for bits in product(["no", "yes"], repeat=6)]
    return gaintree.fit(pl.DataFrame(rows, schema=[*"abcdef", "parity"], orient="row"))


def wide():
    rows = [
        (f"town {index}", side, "ab"[index % 2] if index % 5 else "ab"[side == "up"])
        for index in range(300)
        for side in ["up", "down"] * (2 + index % 3)
    ]
    return gaintree.fit(
        pl.DataFrame(rows, schema=["town", "side", "class"], orient="row"), keep="town", algorithm="id3"
    )


def deep():
    return gaintree.fit(
        pl.DataFrame({"x": [index + 0.25 for index in range(3000)], "class": ["a", "b"] * 1500}),
        algorithm="id3",
    )


MAKERS = {
    "hostile": lambda: by_value(HOSTILE),
    "scripts": lambda: by_value(SCRIPTS),
    "leaf": lambda: gaintree.fit(pl.DataFrame({"a": ["p", "q", "p"], "class": ["yes"] * 3})),
    "long": long_names,
    "parity": parity,
    "wide": wide,
    "deep": deep,
    "mass": lambda: gaintree.fit(table("penguins"), target="body_mass_g"),
    "pruned": lambda: gaintree.fit(table("credit-g")),
}


@pytest.fixture(scope="session")
def trees():
    """A made-up or public table's tree by name, grown once."""

    return cache(
        lambda name: MAKERS[name]() if name in MAKERS else gaintree.fit(table(name), algorithm="id3")
    )


@pytest.fixture(autouse=True)
def no_warnings(caplog):
    yield
    loud = [record for record in caplog.get_records("call") if record.levelno >= logging.WARNING]
    said = [f"{record.name} {record.getMessage()}" for record in loud]
    assert not [line for line in said if "Graphviz" in line or line.startswith("weasyprint")]


@pytest.fixture(params=["dot", "wheel"])
def engine(request, monkeypatch):
    if request.param == "wheel":
        monkeypatch.setenv("PATH", "")
    elif not shutil.which("dot"):
        pytest.skip("dot is not on PATH")


@pytest.fixture(scope="module")
def page():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium).new_page()
