"""The audit's JSON, frame and CSV are built on arrays; the record's own views are the reference."""

import csv
import io
import json
from datetime import date

import polars as pl
import pytest
from support import table, write

import gaintree
from gaintree.errors import GaintreeError
from gaintree.export import audit_document
from gaintree.export.audit_data import audit_frame, audit_json
from gaintree.export.csv import csv_bytes
from gaintree.model.nodes import Node
from gaintree.wording.condition_text import condition_text

SCORES = ("gain", "split_info", "gain_ratio", "gini", "known", "penalty", "score", "threshold")
NASTY = ["08:15", "<30", "R&D", "a|b", "*x*", 'a"b', "a\\b", "<script>", "=1+1"]


def document(record, *selection):
    return json.loads(b"".join(audit_json(record, *selection)))


def cells(frame):
    return list(csv.reader(io.StringIO(csv_bytes(frame).decode(), newline="")))


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
@pytest.mark.parametrize("name", ["vote", "credit-g"])
def test_json_and_frame_hold_every_number(name, algorithm, monkeypatch):
    monkeypatch.setattr(audit_document, "BATCH", 7)
    record = gaintree.fit(table(name), algorithm=algorithm).record
    nodes, rows = document(record)["nodes"], audit_frame(record).iter_rows(named=True)
    assert [each["id"] for each in nodes] == list(range(len(record)))
    for data in nodes:
        node = Node(record, data["id"])
        assert (data["counts"], data["entropy"]) == (node.counts.tolist(), node.entropy)
        assert [(each["attribute"], each["used_at"]) for each in data["excluded"]] == [
            (each.column.name, each.used_at) for each in node.excluded
        ]
        assert (data["split"] is None) == node.is_leaf == (data["stop"] is not None)
        tied = sorted(each.name for each in node.tied_with)
        if split := data["split"]:
            assert (sorted(split["tied_with"]), split["empty"]) == (tied, node.empty)
            assert split["runner_up"] == (node.runner_up and node.runner_up.name)
            winner = next(each for each in data["candidates"] if each["attribute"] == split["attribute"])
            assert [each["branch"] for each in winner["branches"]] == [
                nodes[id]["branch"] for id in split["children"]
            ]
        for found, candidate in zip(data["candidates"], node.candidates, strict=True):
            row = next(rows)
            assert (row["node"], row["attribute"], row["chosen"]) == (
                node.id,
                candidate.name,
                candidate.chosen,
            )
            assert row["condition"] == (node.condition and condition_text(node.condition))
            assert row["tied"] == (candidate.name in tied or (candidate.chosen and bool(tied)))
            assert all(found[key] == row[key] == getattr(candidate, key) for key in SCORES)
            assert [each["counts"] for each in found["branches"]] == [
                each.counts.tolist() for each in candidate.branches
            ]
    assert next(rows, None) is None


def test_the_documented_keys():
    data = document(gaintree.fit(table("play-tennis")).record)
    assert (data["target"], data["classes"], data["rows"]) == ("Play", ["no", "yes"], 14)
    assert data["set_aside"][0].items() >= {"column": "Day", "reason": "identifier"}.items()
    root = data["nodes"][0]
    assert root.items() >= {"parent": None, "branch": None, "counts": [5, 9], "prediction": "yes"}.items()
    assert (
        root["split"].items()
        >= {"attribute": "Outlook", "threshold": None, "reason": "highest_score"}.items()
    )
    assert root["candidates"][0]["branches"][0] == {"branch": "overcast", "counts": [0, 4], "entropy": 0.0}


def test_the_ledger_is_whole():
    record = gaintree.fit(table("vote"), algorithm="c45").record
    pruning = document(record)["pruning"]
    assert pruning["method"] == "error-based"
    assert [entry["as_leaf"] for entry in pruning["ledger"]] == record.ledger.as_leaf.tolist()


def test_one_node_and_one_attribute():
    record = gaintree.fit(table("lenses")).record
    assert audit_frame(record, 0, "age").select("node", "attribute").rows() == [(0, "age")]
    assert [each["attribute"] for each in document(record, 0, "age")["nodes"][0]["candidates"]] == ["age"]
    for export in audit_json, audit_frame:
        with pytest.raises(GaintreeError, match="no node 99"):
            export(record, 99)
        with pytest.raises(GaintreeError, match="Did you mean 'age'"):
            export(record, None, "agee")


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
@pytest.mark.parametrize("rows", ["x,y / p,a / q,a / p,a", "x,y / p,a / p,b"])
def test_one_leaf(tmp_path, rows, algorithm):
    record = gaintree.fit(write(tmp_path, rows), algorithm=algorithm).record
    assert document(record)["nodes"][0]["split"] is None
    assert len(cells(audit_frame(record))) == 1


def test_a_date_threshold_is_a_date():
    frame = pl.DataFrame({"on": [date(2020, 1, day) for day in (1, 1, 5, 5)], "y": list("aabb")})
    record = gaintree.fit(frame).record
    assert document(record)["nodes"][0]["split"]["threshold"] == "2020-01-03"
    assert audit_frame(record).select("threshold", "threshold_date").rows() == [(None, "2020-01-03")]


def test_nasty_text_stays_text():
    record = gaintree.fit(pl.DataFrame({"=cmd": NASTY * 2, "y": NASTY * 2})).record
    data = document(record)
    assert sorted(data["classes"]) == sorted(each["branch"] for each in data["nodes"][1:]) == sorted(NASTY)
    assert "'=cmd" in cells(audit_frame(record))[1]


@pytest.mark.parametrize("dtype", [pl.String, pl.Categorical])
def test_csv_disarms_formulas_and_nothing_else(dtype):
    formulas = ["=1+1", "+A1", "-1+2", "@SUM(A1)", " =1", "\t=1", "-x"]
    ordinary = [*NASTY[:-1], "-5", "-0.25", "+3", "-1e-05", "-12%", "-1,5", "-", "++", "a=b", "x\ny", "青绿"]
    frame = pl.DataFrame({"=h": pl.Series([*formulas, *ordinary, None], dtype=dtype), "n": -1.5})
    header, *rows = cells(frame)
    assert header == ["'=h", "n"]
    assert rows == [[cell, "-1.5"] for cell in [*(f"'{each}" for each in formulas), *ordinary, ""]]
