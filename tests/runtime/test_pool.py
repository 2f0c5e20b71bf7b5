import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest
import worker_tasks as tasks

from derivations.runtime.workers import Done, Failed, Job, Pool


@pytest.fixture
def pool():
    with Pool(2) as pool:
        yield pool


def job(function, *arguments, seconds=60):
    return Job(partial(function, *arguments), seconds)


def eventually(condition):
    for _ in range(1200):
        if condition():
            return True
        time.sleep(0.05)
    return False


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_outcomes_come_in_the_order_of_the_jobs(pool):
    jobs = [job(tasks.after, 0.3 * (number == 0), number) for number in range(700)]
    assert [outcome.value for outcome in pool.map(jobs)] == list(range(700))


def test_a_worker_is_kept_and_prepared_once(pool):
    pids = {pool.run(job(os.getpid)).value for _ in range(3)}
    assert len(pids) == 1
    assert os.getpid() not in pids
    counting = Job(tasks.count_preparations, 60, tasks.prepare)
    assert [pool.run(counting).value for _ in range(2)] == [1, 1]


def test_a_preparation_within_a_job_does_not_count_against_its_limit(pool):
    assert isinstance(pool.run(job(tasks.prepare_midway, seconds=0.5)), Done)


@pytest.mark.parametrize(
    ("bad", "cause", "words"),
    [
        (job(tasks.compute_for_ever, seconds=0.5), "time", "out of time"),
        (job(os._exit, 1), "crash", "ended abruptly"),
        (job(int, "x"), "crash", "ValueError"),
        (job(lambda: 1), "crash", "could not be sent"),
        (job(tasks.make_theorem), "crash", "only the kernel's rules"),
    ],
)
def test_a_bad_job_costs_only_itself(pool, bad, cause, words):
    first, failure, last = pool.map([job(abs, -1), bad, job(abs, -2)])
    assert (first.value, failure.cause, last.value) == (1, cause, 2)
    assert words in failure.message


def test_an_overrun_ends_the_worker_and_keeps_what_was_known(pool):
    pid = pool.run(job(os.getpid)).value
    assert pool.run(job(tasks.compute_for_ever, seconds=1)).fallback == "so far"
    assert eventually(lambda: has_ended(pid))


def test_memory_is_bounded():
    with Pool(1, memory=200 * 2**20) as pool:
        outcome = pool.run(job(tasks.hoard))
        assert isinstance(outcome, Failed)
        assert outcome.cause == "memory"
        assert pool.run(job(abs, -1)).value == 1


def test_a_job_can_print_and_read_without_harm(pool):
    assert pool.run(job(tasks.chatter)).value == ""


def test_work_after_the_clock_is_stopped_is_not_charged(pool):
    outcome = pool.run(job(tasks.finish_off_the_clock, seconds=2))
    assert isinstance(outcome, Done)
    assert outcome.seconds < 3


def test_leaving_a_batch_ends_its_running_jobs(pool, tmp_path):
    note = tmp_path / "pid"
    outcomes = pool.map([job(abs, -1), job(tasks.announce_and_wait, str(note), seconds=600)])
    next(outcomes)
    assert eventually(note.exists)
    outcomes.close()
    assert eventually(lambda: has_ended(int(note.read_text())))


def test_a_script_needs_no_guard_and_its_worker_dies_with_it(tmp_path):
    note, script = tmp_path / "pid", tmp_path / "script.py"
    script.write_text(
        "import sys, functools\n"
        f"sys.path.append({str(Path(tasks.__file__).parent)!r})\n"
        "from worker_tasks import announce_and_wait\n"
        "from derivations.runtime.workers import Job, Pool\n"
        f"Pool().run(Job(functools.partial(announce_and_wait, {str(note)!r}), 600))\n",
        "utf-8",
    )
    parent = subprocess.Popen([sys.executable, script])
    try:
        assert eventually(note.exists)
    finally:
        parent.kill()
        parent.wait()
    assert eventually(lambda: has_ended(int(note.read_text())))


def test_a_worker_that_starts_early_takes_the_first_job(pool):
    before = {*psutil.Process().children()}
    pool.start_early(tuple)
    pool.start_early(tuple)
    (early,) = {*psutil.Process().children()} - before
    assert [pool.run(job(os.getpid)).value for _ in range(2)] == [early.pid] * 2


def test_a_failure_of_an_early_start_costs_one_job(pool):
    pool.start_early(partial(int, "no number"))
    assert pool.run(job(abs, -1)).cause == "crash"
    assert pool.run(job(abs, -1)).value == 1
