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
from faultda.experiment.history import current_plan
from faultda.experiment.migration import upgraded
from faultda.experiment.stored_plan import Plan, TrialKey

FILE_NAME = "results.sqlite"
FORMAT_VERSION = 3
_LOCK_SECONDS = 60
_TABLES = {
    "runs": "id INTEGER PRIMARY KEY, started TEXT, plan TEXT, crc INTEGER",
    "draws": "draw TEXT PRIMARY KEY, notices TEXT, crc INTEGER",
    "trials": """draw TEXT, fit TEXT, trial INTEGER, run INTEGER, seconds REAL,
        label_free_score REAL, counts TEXT, truth TEXT, predicted TEXT, score_is_ceiling INTEGER,
        crc INTEGER, PRIMARY KEY (draw, fit, trial, run)""",
    "embeddings": "draw TEXT, fit TEXT, arrays TEXT, crc INTEGER, PRIMARY KEY (draw, fit)",
}
Row = tuple[Any, ...]


class StoredRun(NamedTuple):
    number: int
    started: str
    plan: Plan


class StoredTrial(NamedTuple):
    draw: str
    fit: str
    trial: int
    run: int
    seconds: float
    label_free_score: float | None
    counts: str  #: JSON: a `tally` of the next two
    truth: str  #: a JSON list of positions in the plan's classes
    predicted: str  #: likewise, with −1 for unknown
    #: 1 if the score is only the most that it could be, which another point beat.
    score_is_ceiling: int


def label_free_choice(points: Sequence[StoredTrial]) -> int | None:
    """The earliest point with the best score, or None while another might turn out to be that."""
    scores: list[Any] = [point.label_free_score for point in points]
    if None in scores:
        return None
    best = scores.index(max(scores))
    return None if points[best].score_is_ceiling else best


class Snapshot(NamedTuple):
    """All that a store holds, at one moment."""

    path: Path
    runs: list[StoredRun]
    notices: dict[str, list[str]]
    trials: dict[TrialKey, StoredTrial]  #: the latest of each

    @property
    def name(self) -> str:
        return self.path.parent.name if self.path.name == FILE_NAME else self.path.stem

    def plan(self, *coming: Plan) -> Plan:
        """What its table shows, or will once further runs have begun."""
        return current_plan([*(run.plan for run in self.runs), *coming], self.trials)


class _Damage(sqlite3.DatabaseError):
    pass


class Store:
    def __init__(self, folder: Path, file_name: str = FILE_NAME) -> None:
        self.path = folder / file_name

    def read(self, until_run: int | None = None) -> Snapshot:
        """Never writes: an older format is brought up to date in memory only."""
        tables: dict[str, list[Row]] = {"runs": [], "draws": [], "trials": []}
        if self.path.exists():
            with self._transaction("read") as db:
                tables |= self._current_rows(db)
        numbers = [row[0] for row in tables["runs"]]
        if until_run is not None and until_run not in numbers:
            raise InputError(f"{self.path.parent} has no run {until_run}; see `faultda runs`.")
        last = until_run or max(numbers, default=0)
        runs = [StoredRun(n, at, Plan.model_validate_json(plan)) for n, at, plan in tables["runs"]]
        trials = sorted((row for row in tables["trials"] if row[3] <= last), key=lambda row: row[3])
        return Snapshot(
            self.path,
            [run for run in runs if run.number <= last],
            {draw: json.loads(text) for draw, text in tables["draws"]},
            {row[:3]: StoredTrial(*row) for row in trials},
        )

    def embedding(self, draw: str, fit: str) -> str | None:
        with self._transaction("read") as db:
            if self._version(db) < 2:
                return None
            rows = db.execute("SELECT * FROM embeddings WHERE draw = ? AND fit = ?", (draw, fit))
            return next((row[2] for row in _verified(rows)), None)

    def begin_run(self, plan: Plan, notices: Mapping[str, Sequence[str]]) -> int:
        """Gives the run's number. An older format is migrated first, in the same transaction."""
        with self._transaction("write") as db:
            if self._version(db) < FORMAT_VERSION:
                kept = self._current_rows(db)
                for table in kept:
                    db.execute(f"DROP TABLE {table}")
                for table, columns in _TABLES.items():
                    db.execute(f"CREATE TABLE IF NOT EXISTS {table} ({columns})")
                    _insert(db, table, kept.get(table, []))
                db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            [(number,)] = db.execute("SELECT coalesce(max(id), 0) + 1 FROM runs")
            started = datetime.now(UTC).isoformat(timespec="seconds")
            _insert(db, "runs", [(number, started, plan.model_dump_json())])
            _insert(db, "draws", [(draw, json.dumps(texts)) for draw, texts in notices.items()])
        return number

    def add(self, trials: Sequence[StoredTrial], embeddings: Sequence[Row]) -> None:
        with self._transaction("write") as db:
            _insert(db, "trials", trials)
            _insert(db, "embeddings", embeddings)

    def _current_rows(self, db: sqlite3.Connection) -> dict[str, list[Row]]:
        """The runs, draws and trials in today's format."""
        if not (version := self._version(db)):
            return {}
        if (verdict := db.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise _Damage(verdict.splitlines()[-1])
        tables = {}
        for table in ("runs", "draws", "trials"):
            rows = db.execute(f"SELECT * FROM {table} ORDER BY rowid")
            # Format 1 left a run's number out of its checksum.
            tables[table] = _verified(rows, skip=version == 1 and table == "runs")
            if version < FORMAT_VERSION:
                tables[table] = [upgraded(table, row, version) for row in tables[table]]
        return tables

    def _version(self, db: sqlite3.Connection) -> int:
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT_VERSION:
            raise InputError(
                f"{self.path} has format version {version}, and this faultda reads up to "
                f"{FORMAT_VERSION}. Upgrade faultda."
            )
        if version < 1 and db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
            raise _Damage("it has no format version")
        return version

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


def _insert(db: sqlite3.Connection, table: str, rows: Sequence[Row]) -> None:
    if rows:
        statement = f"INSERT OR REPLACE INTO {table} VALUES ({'?, ' * len(rows[0])}?)"
        db.executemany(statement, [(*row, _crc(row)) for row in rows])


def _verified(cursor: Iterable[Row], skip: int = 0) -> list[Row]:
    rows = list(cursor)
    if any(bytes in map(type, row) or _crc(row[skip:-1]) != row[-1] for row in rows):
        raise _Damage("a row fails its checksum")
    return [row[:-1] for row in rows]
