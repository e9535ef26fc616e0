"""One SQLite file for each experiment. Nothing in it is ever deleted, and every row has a CRC."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from faultda.core.errors import InputError

FILE_NAME = "results.sqlite"
FORMAT_VERSION = 1
_LOCK_SECONDS = 60
_SCHEMA = (
    "CREATE TABLE runs (id INTEGER PRIMARY KEY, started TEXT, plan TEXT, crc INTEGER)",
    "CREATE TABLE draws (draw TEXT PRIMARY KEY, notices TEXT, crc INTEGER)",
    """CREATE TABLE trials (
        draw TEXT, fit TEXT, trial INTEGER, accuracy REAL, balanced_accuracy REAL, macro_f1 REAL,
        seconds REAL, label_free_score REAL, truth TEXT, predicted TEXT, crc INTEGER,
        PRIMARY KEY (draw, fit, trial))""",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)

TrialKey = tuple[str, str, int]


class StoredTrial(NamedTuple):
    draw: str
    fit: str
    trial: int
    accuracy: float
    balanced_accuracy: float
    macro_f1: float
    seconds: float
    label_free_score: float | None
    truth: str  #: a JSON list of positions in the plan's classes
    predicted: str


class Snapshot(NamedTuple):
    """All that a store holds, at one moment."""

    plan: dict[str, Any] | None  #: the latest run's
    started: str
    notices: dict[str, list[str]]
    trials: dict[TrialKey, StoredTrial]


class _Damage(sqlite3.DatabaseError):
    pass


class Store:
    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME

    def read(self) -> Snapshot:
        if not self.path.exists():
            return Snapshot(None, "", {}, {})
        with self._transaction("read") as db:
            if not self._has_schema(db):
                return Snapshot(None, "", {}, {})
            if (verdict := db.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
                raise _Damage(verdict.splitlines()[-1])
            runs = _verified(db, "started, plan, crc FROM runs ORDER BY id DESC LIMIT 1")
            started, plan = runs[0] if runs else ("", "null")
            notices = {draw: json.loads(text) for draw, text in _verified(db, "* FROM draws")}
            trials = {row[:3]: StoredTrial(*row) for row in _verified(db, "* FROM trials")}
        return Snapshot(json.loads(plan), started, notices, trials)

    def begin_run(self, plan: Mapping[str, Any], notices: Mapping[str, Sequence[str]]) -> None:
        run = (datetime.now(UTC).isoformat(timespec="seconds"), json.dumps(plan))
        with self._transaction("write") as db:
            if not self._has_schema(db):
                for statement in _SCHEMA:
                    db.execute(statement)
            db.execute("INSERT INTO runs (started, plan, crc) VALUES (?, ?, ?)", _sealed(run))
            rows = [_sealed((draw, json.dumps(texts))) for draw, texts in notices.items()]
            db.executemany("INSERT OR REPLACE INTO draws VALUES (?, ?, ?)", rows)

    def add(self, trials: Iterable[StoredTrial]) -> None:
        places = ", ".join("?" * (len(StoredTrial._fields) + 1))
        with self._transaction("write") as db:
            db.executemany(f"INSERT OR REPLACE INTO trials VALUES ({places})", map(_sealed, trials))

    def _has_schema(self, db: sqlite3.Connection) -> bool:
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise InputError(
                f"{self.path} has format version {version}, and this faultda reads up to "
                f"{FORMAT_VERSION}. Upgrade faultda."
            )
        if version < 1 and db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
            raise _Damage("it has no format version")
        return version > 0

    @contextmanager
    def _transaction(self, action: str) -> Iterator[sqlite3.Connection]:
        try:
            if action == "write":
                self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(
                sqlite3.connect(self.path, timeout=_LOCK_SECONDS, isolation_level=None)
            ) as db:
                db.execute("BEGIN IMMEDIATE" if action == "write" else "BEGIN")
                yield db
                db.execute("COMMIT")
        except (OSError, sqlite3.Error, UnicodeDecodeError) as error:
            raise self._explained(action, error) from None

    def _explained(self, action: str, error: Exception) -> InputError:
        code = getattr(error, "sqlite_errorname", "")
        of_the_system = ("FULL", "IOERR", "READONLY", "CANTOPEN", "BUSY", "PERM", "LOCKED")
        if isinstance(error, OSError) or any(name in code for name in of_the_system):
            reason = getattr(error, "strerror", None) or error
            return InputError(
                f"cannot {action} {self.path}: {reason}. Is the disk full, or the folder "
                "read-only? Trials stored so far are kept, and a new run goes on from them."
            )
        return InputError(
            f"{self.path} is damaged ({error}). It was left as it is: restore it from a copy, or "
            "move it away and run again."
        )


def _crc(values: Sequence[Any]) -> int:
    return zlib.crc32(json.dumps(list(values)).encode())


def _sealed(values: Sequence[Any]) -> tuple[Any, ...]:
    return (*values, _crc(values))


def _verified(db: sqlite3.Connection, selection: str) -> list[tuple[Any, ...]]:
    rows = db.execute(f"SELECT {selection}").fetchall()
    if any(bytes in map(type, row) or _crc(row[:-1]) != row[-1] for row in rows):
        raise _Damage("a row fails its checksum")
    return [row[:-1] for row in rows]
