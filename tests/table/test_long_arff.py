"""A long ARFF file takes a quicker path, and is held to its declarations all the same."""

import pytest

import gaintree
from gaintree.table import raw_table


def fit_with(cell, folder):
    rows = "".join(f"{row / 8},{'ab'[row % 2]}\n" for row in range(400))
    path = folder / "table.arff"
    path.write_text(f"@relation r\n@attribute x numeric\n@attribute y {{a,b}}\n@data\n{rows}{cell},a\n")
    return gaintree.fit(path, max_depth=1)


@pytest.mark.parametrize("long", [10, raw_table.LONG])
@pytest.mark.parametrize("cell", ["NA", "NaN", "unknown"])
def test_only_a_question_mark_is_a_missing_number(tmp_path, monkeypatch, long, cell):
    monkeypatch.setattr(raw_table, "LONG", long)
    assert fit_with("?", tmp_path).node().winner.known == 400 / 401
    with pytest.raises(gaintree.GaintreeError, match=f"Line 405.*'{cell}' is not a number, as declared"):
        fit_with(cell, tmp_path)
