import sqlite3
from contextlib import closing
from itertools import count

import polars as pl
import pytest
import servers

NUMBERS = count()


@pytest.fixture
def stored(request, tmp_path):
    """stored(engine, frame) puts a frame into an engine, and gives the source and its options."""

    def store(engine, frame):
        name = f"table {next(NUMBERS)}"
        if engine == "spark":
            return servers.to_spark(request.getfixturevalue("spark"), name, frame), {}
        if engine == "postgresql":
            url = request.getfixturevalue("postgres_url")
            servers.to_postgres(url, name, frame)
            return url, {"query": name}
        if engine == "sqlite":
            with closing(sqlite3.connect(path := tmp_path / f"{name}.sqlite")) as connection:
                servers.to_sqlite(connection, name, frame)
            return path, {}
        if engine == "lazy":
            return pl.DataFrame(frame).lazy(), {}
        if engine == "parts":
            (folder := tmp_path / name).mkdir()
            for number, part in enumerate(frame.iter_slices(len(frame) // 3 + 1)):
                part.write_parquet(folder / f"part-{number}.parquet")
            return folder, {}
        duckdb = pytest.importorskip("duckdb")
        if engine == "relation":
            return duckdb.connect().from_arrow(frame.to_arrow()), {}
        with duckdb.connect(path := tmp_path / f"{name}.duckdb") as connection:
            servers.to_duckdb(connection, name, frame)
        return path, {}

    return store
