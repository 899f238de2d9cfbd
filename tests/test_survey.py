import contextlib
import csv
import socket
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import fontkit
import pytest
import taskkit
from fontTools.ttLib import TTCollection

import legibility as lg
from legibility.jobs.runner import Compute, Task, run_tasks

CHARS = "HEFLOTI"


@pytest.fixture
def library(tmp_path):
    (folder := tmp_path / "fonts" / "deep").mkdir(parents=True)
    for stem in range(20, 140, 10):
        fontkit.build(fontkit.shapes(stem), family=f"=Stem {stem}").save(folder / f"{stem}.TTF")
    collection = TTCollection()
    collection.fonts = [fontkit.build(), fontkit.build({"H": fontkit.shapes()["H"]})]
    collection.save(folder.parent / "both.ttc")
    (folder.parent / "broken.otf").write_bytes((folder / "20.TTF").read_bytes()[:300])
    (folder.parent / "notes.txt").write_text("not a font")
    return folder.parent


def rows(out):
    return list(csv.DictReader((out / "results.csv").read_text("utf-8-sig").splitlines()))


def test_a_row_for_each_face_and_condition(run, library, tmp_path):
    varied = "--vary", "acuity=20/20,20/40", "--vary", "contrast=1,0.3"
    assert run("survey", library, "--out", tmp_path / "o", "--chars", CHARS, *varied).status == 0
    found = rows(tmp_path / "o")
    assert len(found) == 15 * 4
    errors = {(row["path"], row["face"]): row["error"] for row in found if row["error"]}
    assert errors.keys() == {("broken.otf", "0"), ("both.ttc", "1")}
    assert "'E'" in errors["both.ttc", "1"]
    last = found[-1]
    alone = lg.analyze(library / last["path"], chars=CHARS, acuity="20/40", contrast=0.3)
    assert float(last["threshold_em_arcmin"]) == pytest.approx(alone.threshold.em_arcmin, rel=1e-6)
    assert last["name"].startswith("'=Stem")
    assert "data:image/png" in (tmp_path / "o" / "index.html").read_text()
    assert "acuity" in run("survey", library, "--out", tmp_path / "o", "--vary", "acuty=1").refusal


def test_a_killed_survey_resumes(library, tmp_path):
    command = [sys.executable, "-m", "legibility", "survey", library, "--out", tmp_path / "o"]
    with subprocess.Popen(
        [*command, "--chars", CHARS, "--workers", "1"], stderr=subprocess.PIPE
    ) as job:
        reported = [job.stderr.readline() for _ in range(3)][-1]
        job.kill()
    counts = []
    resumed = lg.survey(
        library, tmp_path / "o", chars=CHARS, progress=lambda n, _: counts.append(n)
    )
    assert int(reported.split()[1]) <= counts[0] < counts[-1]
    assert resumed.rows == lg.survey(library, chars=CHARS).rows


def test_crashes_and_hangs_fail_alone_and_nothing_runs_twice(tmp_path):
    names, log = ["a", "crash", "hang", "", "bb"], tmp_path / "log"
    tasks = [Task((how,), partial(tuple, (how, log))) for how in names]
    outcomes = run_tasks(taskkit.behave, tasks, tmp_path, Compute(workers=2), seconds=3)
    assert [outcome.value for outcome in outcomes] == [1, None, None, None, 0.5]
    for outcome, cause in zip(outcomes[1:4], ["crashed", "after 3 s", "ZeroDivision"], strict=True):
        assert cause in outcome.error
    ran = log.read_text()
    assert run_tasks(taskkit.behave, tasks, tmp_path, Compute(), seconds=3) == outcomes
    assert log.read_text() == ran


@contextlib.contextmanager
def dask(*arguments, cwd):
    command = [
        Path(sys.executable).with_name("dask"),
        *arguments,
        "--host",
        "127.0.0.1",
        "--no-dashboard",
    ]
    with subprocess.Popen(command, cwd=cwd, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_real_cluster_gives_the_local_results_though_a_worker_dies(
    library, tmp_path, monkeypatch
):
    from distributed import Client

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    worker = "worker", address, "--nthreads", "1", "--no-nanny"
    # The workers run elsewhere, where this relative path leads nowhere.
    monkeypatch.chdir(library.parent)
    (elsewhere := tmp_path / "elsewhere").mkdir()
    with (
        dask("scheduler", "--port", str(port), "--dashboard-address", "127.0.0.1:0", cwd=elsewhere),
        dask(*worker, cwd=elsewhere) as doomed,
        dask(*worker, cwd=elsewhere),
    ):
        time.sleep(1)
        with Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        found = lg.survey(
            "fonts", chars=CHARS, scheduler=address, progress=lambda n, _: n >= 5 and doomed.kill()
        )
        assert doomed.wait(5) != 0
    assert found.rows == lg.survey("fonts", chars=CHARS).rows
