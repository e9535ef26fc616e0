"""Real processes that are killed, starved and run side by side."""

import contextlib
import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest
from rigs import COMMAND, run, save, scores

import faultda

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals")
STORE = Path("results/rig/results.sqlite")
TRIALS = 30


def start(*arguments, command=COMMAND, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*command, *arguments], start_new_session=True, **pipes | options)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def stored():
    with (
        contextlib.suppress(sqlite3.Error),
        contextlib.closing(sqlite3.connect(f"file:{STORE}?mode=rw", uri=True)) as db,
    ):
        return db.execute("SELECT count(*) FROM trials").fetchone()[0]
    return 0


@pytest.fixture
def expected(rig):
    """Writes a config of many short trials; gives its scores from one undisturbed process."""
    rig["methods"]["MRMI"] = {"method": "mrmi", "components": 5}
    return scores(run(save(rig | {"trials": TRIALS}), out="undisturbed"))


def finish(process, status=0):
    _, errors = process.communicate(timeout=180)
    assert process.returncode == status, errors
    assert "Traceback" not in errors
    return errors


@pytest.mark.parametrize(("how", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_killed_run_resumes_to_the_same_scores(expected, cli, how, status):
    # A shell makes its background jobs, and so their children, ignore Ctrl-C.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = start("run", "rig.yaml", "--jobs", "2", preexec_fn=heed)
    wait_until(stored)
    # Ctrl-C reaches the whole group. SIGKILL does not, and workers must leave by themselves.
    (os.killpg if how == signal.SIGINT else os.kill)(process.pid, how)
    finish(process, status)
    assert 0 < stored() < len(expected)
    assert f"/{TRIALS})" in cli("table", "results").stdout
    finish(start("run", "rig.yaml", "--jobs", "2"))
    assert scores(faultda.read_results("results")) == expected


def test_a_killed_worker_loses_nothing(expected):
    process = start("run", "rig.yaml", "--jobs", "2")
    wait_until(stored)
    max(psutil.Process(process.pid).children(), key=lambda child: child.cpu_times().user).kill()
    finish(process)
    assert scores(faultda.read_results("results")) == expected


def test_two_runs_share_a_folder(expected):
    for process in [start("run", "rig.yaml", "--jobs", "1") for _ in range(2)]:
        finish(process)
    assert scores(faultda.read_results("results")) == expected


def test_two_runs_at_once_on_different_tasks_both_stay_in_view(expected, cli):
    for process in [
        start("run", "rig.yaml", "--jobs", "1", "--tasks", t) for t in ("A->B", "B->A")
    ]:
        finish(process)
    assert scores(faultda.read_results("results")) == expected


def test_a_full_disk_keeps_the_finished_trials(expected):
    import resource

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (70_000, 70_000))

    process = start("run", "rig.yaml", "--jobs", "1", preexec_fn=small_disk)
    assert "disk full" in finish(process, 2)
    kept = scores(faultda.read_results("results"))
    assert kept
    assert all(trial in expected for trial in kept)
    assert scores(run("rig.yaml")) == expected


def test_a_read_only_store_can_be_read_but_not_added_to(rig, cli, monkeypatch):
    table = cli("run", save(rig)).stdout
    # File permissions do not bind root, so SQLite itself is told.
    connect = sqlite3.connect
    monkeypatch.setattr(
        sqlite3, "connect", lambda path, *a, **k: connect(f"file:{path}?mode=ro", *a, uri=True, **k)
    )
    assert cli("table", "results").stdout == cli("run", "rig.yaml").stdout == table
    assert "read-only" in cli("run", "rig.yaml", "--trials", 3, status=2).stderr


@pytest.mark.parametrize("damage", ["cut off", "not a database", "one score", "one prediction"])
def test_a_damaged_store_prints_no_table_and_is_left_alone(rig, cli, damage):
    cli("run", save(rig))
    content = STORE.read_bytes()
    if damage == "one score":
        with contextlib.closing(sqlite3.connect(STORE)) as db, db:
            db.execute("UPDATE trials SET counts = '[[0,0,36]]' WHERE rowid = 3")
    else:
        flipped = content.replace(b",1,2,", b",1,0,", 1)
        STORE.write_bytes(
            {"cut off": content[:-5000], "not a database": b"x" * 999}.get(damage, flipped)
        )
    damaged = STORE.read_bytes()
    for arguments in (("table", "results"), ("run", "rig.yaml"), ("report", "results")):
        result = cli(*arguments, status=2)
        assert "is damaged" in result.stderr
        assert not result.stdout
    assert STORE.read_bytes() == damaged


def test_a_newer_format_is_refused(rig, cli):
    cli("run", save(rig))
    with contextlib.closing(sqlite3.connect(STORE)) as db:
        db.execute("PRAGMA user_version = 4")
    assert "Upgrade faultda" in cli("table", "results", status=2).stderr


@pytest.mark.parametrize(("floor", "status"), [("2", 0), ("100", 1)])
def test_a_closed_pipe_is_silent_and_does_not_hide_a_missed_gate(rig, floor, status):
    run(rig)
    process = start("table", "results", "--fail-under", floor)
    process.stdout.close()
    assert "pipe" not in process.stderr.read().lower()
    assert process.wait() == status


@pytest.fixture
def cluster(tmp_path_factory):
    """Starts a scheduler and workers on the loopback address; gives the address and the workers."""
    from distributed import Client

    # The cluster works in another folder, where the manifest's paths lead nowhere.
    elsewhere, members = tmp_path_factory.mktemp("cluster"), []
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": elsewhere}
    dask = {"command": [sys.executable, "-m", "dask"], **quiet}
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

    def launch(workers, scheduler_has_faultda=True):
        card, own = elsewhere / "scheduler.json", dict(dask)
        if not scheduler_has_faultda:
            hide = (
                "import sys; sys.modules['faultda'] = None; from dask.__main__ import main; main()"
            )
            own["command"] = [sys.executable, "-c", hide]
        members.append(
            start("scheduler", *loopback, "--port", "0", "--scheduler-file", card, **own)
        )
        wait_until(lambda: card.exists() and card.read_text().endswith("}"))
        address = json.loads(card.read_text())["address"]
        worker = ["worker", address, *loopback, "--nthreads", "1", "--no-nanny"]
        members.extend(start(*worker, **dask) for _ in range(workers))
        with Client(address) as client:
            client.wait_for_workers(workers, timeout=120)
        return address, members[1:]

    yield launch
    for member in members:
        member.kill()
        member.wait()


def test_a_dask_cluster_that_loses_a_worker_gives_the_local_scores(expected, cluster):
    address, workers = cluster(2)
    process = start("run", "rig.yaml", "--scheduler", address)
    wait_until(stored)
    workers[0].kill()
    assert stored() < len(expected)
    finish(process)
    assert scores(faultda.read_results("results")) == expected


def test_a_dask_run_ends_once_no_worker_is_left(rig, cluster):
    address, [worker] = cluster(1)
    hasty = "import faultda.cli as c, faultda.experiment.cluster as k; k.WORKER_WAIT_SECONDS = 1"
    call = "run", save(rig | {"trials": 500}), "--scheduler", address
    process = start(*call, command=[sys.executable, "-c", f"{hasty}; c.main()"])
    wait_until(stored)
    worker.kill()
    assert "has no workers" in finish(process, 2)


def test_a_scheduler_without_faultda_is_named_as_the_cause(rig, cluster):
    address, _ = cluster(1, scheduler_has_faultda=False)
    message = finish(start("run", save(rig), "--scheduler", address), 2)
    assert "need this version of faultda" in message
    assert "memory" not in message
