"""A file that is not a table is named, and none makes the reader hang or fill the memory."""

import bz2
import gzip
import io
import json
import pickle
import subprocess
import sys
import tarfile
import tracemalloc
import zipfile

import polars as pl
import pytest
from support import CASES, DATA

from gaintree.errors import GaintreeError


def zipped(name, content=b"a,y\n1,p\n"):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (CASES / "lfs-pointer.csv", "Git LFS pointer.*git lfs pull"),
        (pickle.dumps({"a": [1]}), "Python pickle"),
        (gzip.compress(pickle.dumps({"a": [1]})), "Python pickle"),
        (zipped("table.csv"), "zip archive.*Unpack"),
        (zipped("word/document.xml"), "Word document"),
        (gzip.compress(tarfile.TarInfo("table.csv").tobuf()), "tar archive"),
        (bz2.compress(b"a,y"), "bzip2"),
        (b"7z\xbc\xaf\x27\x1c\0", "7z archive"),
        (b"\x28\xb5\x2f\xfd\0", "zstd archive"),
        (b"\x89HDF\r\n\x1a\n\0", "HDF5"),
        (gzip.compress(b"X\n\0\0\0\x03\0"), "R data"),
        (b"RDX3\nX\n\0", "R data"),
        (b"\0" * 12 + b"\xc2\xea\x81\x60", "SAS"),
        (b"ARROW1\0\0broken", "damaged.*Feather"),
        (b"PAR1\0broken", "damaged.*Parquet"),
        (b"$FL2broken", "damaged SPSS"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_named(read, source, message):
    with pytest.raises(GaintreeError, match=message):
        read(source)


@pytest.mark.parametrize("name", ["ORC", "Obj", "CDF", "Rar", "PAR1", "version", "abcdefghDUCK"])
def test_a_header_is_not_taken_for_the_mark_of_another_format(read, name):
    assert read(f"y,{name} / p,1 / q,2", target="y")[name] == read(f"{name},y / 1,p / 2,q")[name] == [1, 2]
    assert list(read(f"{name}\ty / 1\tp / 2\tq").values) == [name, "y"]


@pytest.fixture
def little_memory():
    tracemalloc.start()
    yield
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200_000_000


@pytest.mark.parametrize("place", range(4))
def test_twenty_million_blank_lines(read, little_memory, place):
    lines = [b"a,y\n", b"1,p\n", b"2,q\n"]
    lines.insert(place, b"\n" * 20_000_000)
    assert read(gzip.compress(b"".join(lines)))["a"] == [1, 2]


def test_a_gzip_bomb(read, little_memory):
    with pytest.raises(GaintreeError, match="unpacks to over 200 times"):
        read(gzip.compress(b"1,p\n" * 1_000_000) * 1000)


def test_a_workbook_that_is_a_zip_bomb(read):
    with pytest.raises(GaintreeError, match="unpacks to over 200 times"):
        read(zipped("xl/sharedStrings.xml", b" " * 70_000_000))


@pytest.mark.parametrize(("keys", "message"), [(30_000, "30,001 columns"), (15_000, "same keys")])
def test_json_lines_with_a_new_key_in_each(read, little_memory, keys, message):
    with pytest.raises(GaintreeError, match=message):
        read("\n".join(json.dumps({f"k{row}": 1, "y": "p"}) for row in range(keys)).encode())


FORK = """
import multiprocessing, sys
import gaintree, {first}

def attempt(path):
    try:
        return gaintree.fit(path).record.provenance.rows
    except gaintree.GaintreeError as error:
        return "spawn" in str(error) and "spawn"

gaintree.fit(sys.argv[1])
print("polars" in sys.modules)
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(*pool.map_async(attempt, sys.argv[2:]).get(100))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks by default")
@pytest.mark.parametrize(
    ("first", "imported", "printed"),
    [
        ("small.csv", "os", "False 24 24 24000"),
        ("small.csv", "polars", "True 24 24 24000"),
        ("t.parquet", "os", "True 24 spawn 24000"),
        ("large.csv", "os", "True 24 spawn 24000"),
    ],
)
def test_fitting_after_a_fork(tmp_path, first, imported, printed):
    lenses = pl.read_csv(DATA / "lenses.csv")
    lenses.write_csv(tmp_path / "small.csv")
    lenses.write_parquet(tmp_path / "t.parquet")
    pl.concat([lenses] * 1000).write_csv(tmp_path / "large.csv")
    paths = [tmp_path / name for name in (first, "small.csv", "t.parquet", "large.csv")]
    command = [sys.executable, "-c", FORK.format(first=imported), *paths]
    assert (
        subprocess.run(command, capture_output=True, text=True, check=True).stdout.split() == printed.split()
    )
