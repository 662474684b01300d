import os

import pytest
from support import table

import gaintree
from gaintree import GaintreeError
from gaintree.runtime.files import spare_others, write_output


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("loop.svg", "symbolic links"),
        ("loop.svg/tree.svg", "symbolic links"),
        ("dangling.svg", "is a link to absent/tree.svg, which does not exist"),
        ("dangling.svg/tree.svg", "which does not exist"),
        ("n" * 300 + ".svg", "too long"),
        ("nul\0.svg", "no file can have this name"),
        ("\ud800.svg", "no file can have this name"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_a_name_that_cannot_be_written_is_explained(tmp_path, name, cause):
    (tmp_path / "loop.svg").symlink_to("loop.svg")
    (tmp_path / "dangling.svg").symlink_to("absent/tree.svg")
    with pytest.raises(GaintreeError, match=f"Cannot write .*{cause}"):
        write_output(tmp_path / name, b"new")
    with pytest.raises(GaintreeError, match=f"Cannot write .*{cause}"):
        spare_others(tmp_path / name, "")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["dangling.svg", "loop.svg"]


def test_every_picture_beside_a_markdown_report_is_known_as_ours(tmp_path):
    _, *pictures = gaintree.report(table("watermelon-3.0"), full=True).save(tmp_path / "report.md")
    assert {path.name.partition("-")[0] for path in pictures} == {"tree", "threshold"}
    for path in pictures:
        spare_others(path, "")
        path.write_text('<svg viewBox="0 0 9 9" role="img"><text>drawn after gaintree</text></svg>')
        with pytest.raises(GaintreeError, match="was not made by gaintree"):
            spare_others(path, "")


def test_a_file_of_a_kind_that_carries_no_signature_is_spared(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(GaintreeError, match="was not made by gaintree"):
        spare_others(tmp_path / "notes.txt", "")
