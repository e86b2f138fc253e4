"""Work in the worker process behaves as it would in this one."""

import os
from pathlib import Path

import psutil
import pytest

from rarevec import CancelledError, FileError, Monitor, RareVecError
from rarevec.files.cache import cache_folder
from rarevec.runtime.worker import process_id, run_in_worker


def talk(monitor):
    monitor.report("Counting", 1, 2, "words")
    monitor.warn("One was odd.")
    return cache_folder()


def fail(monitor):
    raise FileError(Path("a.txt"), "it is empty.", 3)


def die(monitor):
    os._exit(1)


def never_end(monitor):
    monitor.report("Waiting", os.getpid(), 0)
    monitor.sleep(600)


def test_progress_warnings_and_the_result_come_back_from_one_process_that_stays(cache):
    first, heard = run_in_worker(process_id, Monitor()), []
    assert run_in_worker(talk, Monitor(heard.append, heard.append)) == cache
    assert (heard[0].stage, heard[0].done, str(heard[1])) == ("Counting", 1, "One was odd.")
    assert run_in_worker(process_id, Monitor()) == first != os.getpid()


def test_an_error_keeps_its_fields():
    with pytest.raises(FileError) as raised:
        run_in_worker(fail, Monitor())
    assert (raised.value.details.path, raised.value.details.line) == (Path("a.txt"), 3)


def test_a_death_is_explained():
    with pytest.raises(RareVecError, match="too little memory"):
        run_in_worker(die, Monitor())


def test_cancelling_ends_the_process():
    heard = []
    monitor = Monitor(lambda progress: heard.append(progress.done) or monitor.cancel())
    with pytest.raises(CancelledError):
        run_in_worker(never_end, monitor)
    assert not psutil.pid_exists(heard[0])
