"""Real processes, killed in the middle of a batch."""

import json
import re
import sqlite3
import subprocess
from contextlib import closing

import psutil
import pytest

from cardtally.batch.cache import CACHE_NAME
from tests.support import COMMAND, photo, save, wait_for

ROUNDS = 24
TOTALS = {"Ana": 3 * ROUNDS, "Ben": 9 * ROUNDS}


@pytest.fixture
def start(tmp_path):
    for number in range(ROUNDS):
        save(tmp_path / f"photos/{number}/Ana.jpg", photo("AS 2H"))
        save(tmp_path / f"photos/{number}/Ben.jpg", photo("4C 5D"))

    def read_so_far():
        try:
            with closing(
                sqlite3.connect(f"file:{tmp_path / 'out' / CACHE_NAME}?mode=ro", uri=True)
            ) as db:
                return db.execute("SELECT count(*) FROM readings").fetchone()[0]
        except sqlite3.OperationalError:
            return 0

    def until_under_way(*more):
        arguments = [
            "batch",
            tmp_path / "photos",
            "--rules",
            "cambio",
            "--play-on",
            "--json",
            "--out",
            tmp_path / "out",
        ]
        process = subprocess.Popen(
            [*COMMAND, *arguments, *more], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )
        assert wait_for(read_so_far) < 2 * ROUNDS
        return process

    return until_under_way


def finish(process):
    out, err = process.communicate(timeout=180)
    assert (process.returncode, json.loads(out)["totals"]) == (0, TOTALS), err
    return err


def workers(process):
    return [
        child
        for child in psutil.Process(process.pid).children()
        if "spawn_main" in " ".join(child.cmdline())
    ]


def test_an_interrupted_run_resumes_and_leaves_no_worker(start, tmp_path):
    process = start()
    left = workers(process)
    process.kill()
    process.communicate(timeout=60)
    wait_for(
        lambda: all(
            not child.is_running() or child.status() == psutil.STATUS_ZOMBIE for child in left
        )
    )
    assert not (tmp_path / "out/scores.json").exists()
    assert re.search(r"already read: [1-9]", finish(start()))


def test_a_killed_local_worker_changes_nothing(start):
    process = start()
    workers(process)[0].kill()
    finish(process)


def test_a_dask_cluster_gives_the_same_with_a_worker_killed(start):
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        process = start("--scheduler", cluster.scheduler_address)
        assert workers(process) == []
        psutil.Process(cluster.workers[0].pid).kill()
        finish(process)
