import os
import tempfile
import time
from pathlib import Path

import pytest

from curator_app.errors import Cancelled, CuratorError, InputError
from curator_app.review.background import jobs
from curator_app.review.background.jobs import Job, progress_only, unreported
from tests.review.waiting import until

both_ways = pytest.mark.parametrize("start", [Job.in_process, Job.in_thread])


def shout(text, *, times, progress, notices):
    notices.note("It was loud.")
    return text.upper() * times


def refuse(progress, notices):
    notices.set_aside("One row was bad.")
    raise InputError("a.txt", "it has no title", 3)


def count_for_ever(marker, progress, notices):
    try:
        while True:
            progress("Counting", 1, 2)
            time.sleep(0.01)
    finally:
        marker.write_text("cleaned up")


def hang(progress):
    progress(tempfile.mkdtemp(), 0, 0)
    time.sleep(600)


def die():
    os._exit(1)


@both_ways
def test_a_job_returns_its_result_and_notices(start):
    job = start(shout, "a" * 200_000, times=2)  # more than a pipe holds, both ways
    assert job.result() == "A" * 400_000
    assert [str(notice) for notice in job.notices.items] == ["It was loud."]


@both_ways
def test_a_failed_job_keeps_its_message_and_notices(start):
    job = start(refuse)
    with pytest.raises(InputError, match=r"a\.txt, line 3: it has no title"):
        job.result()
    assert len(job.notices.items) == 1


@both_ways
def test_a_cancelled_job_cleans_up(start, tmp_path):
    job = start(count_for_ever, tmp_path / "marker")
    until(lambda: job.poll() or job.activity)
    assert (job.activity.task, job.activity.done, job.activity.total) == ("Counting", 1, 2)
    job.cancel()
    with pytest.raises(Cancelled):
        job.result()
    assert (tmp_path / "marker").read_text() == "cleaned up"


def test_a_process_that_hangs_can_be_cancelled_and_leaves_no_temporary_files(monkeypatch):
    monkeypatch.setattr(jobs, "SECONDS_TO_CLEAN_UP", 0.01)
    job = Job.in_process(progress_only(hang))
    until(lambda: job.poll() or job.activity)
    folder = Path(job.activity.task)
    assert folder.exists()
    job.cancel()
    with pytest.raises(Cancelled):
        job.result()
    assert not folder.exists()


def test_a_process_that_dies_gives_a_message():
    with pytest.raises(CuratorError, match="stopped before it was done"):
        Job.in_process(unreported(die)).result()


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CuratorError, match=r"gone\.txt: No such file"):
        Job.in_thread(unreported((tmp_path / "gone.txt").read_text)).result()


def test_a_bug_is_reported_with_its_traceback(capsys):
    with pytest.raises(CuratorError, match="fault of its own: ZeroDivisionError"):
        Job.in_thread(lambda **_: 1 / 0).result()
    assert "Traceback" in capsys.readouterr().err
