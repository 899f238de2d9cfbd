"""Finished results, kept in SQLite as they arrive."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from legibility.errors import InputError


@contextmanager
def database(path: Path, version: int, schema: str) -> Iterator[sqlite3.Connection]:
    """Open a versioned file, making it if it is new. Its faults become one clear line."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=30)) as connection:
            (found,) = connection.execute("PRAGMA user_version").fetchone()
            if found == 0 and not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                connection.executescript(
                    f"BEGIN; {schema}; PRAGMA user_version = {version}; COMMIT"
                )
            elif found != version:
                raise InputError(f"{path} has format {found}; this release reads format {version}")
            yield connection
    except (sqlite3.Error, FileExistsError, NotADirectoryError, PermissionError) as error:
        raise InputError(f"can't use {path}: {error}") from None


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    @classmethod
    @contextmanager
    def open(cls, folder: Path) -> Iterator["Store"]:
        schema = "CREATE TABLE results (key TEXT PRIMARY KEY, value TEXT NOT NULL)"
        with database(folder / "results.sqlite", 1, schema) as connection:
            yield cls(connection)

    def get(self, key: str) -> Any:
        """None if there is no such result."""
        row = self._connection.execute("SELECT value FROM results WHERE key = ?", [key]).fetchone()
        try:
            return row and json.loads(row[0])
        except ValueError:
            return None  # a damaged result is worked out again

    def put(self, key: str, value: Any) -> None:
        with self._connection:
            self._connection.execute("REPLACE INTO results VALUES (?, ?)", [key, json.dumps(value)])
