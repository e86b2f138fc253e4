"""Blocks come back in order from other processes, and losing those loses no block."""

import os
import pickle
import signal
import subprocess
import sys
from multiprocessing import active_children
from pathlib import Path
from threading import get_ident
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from threadpoolctl import threadpool_info

from rarevec import CancelledError, FileError, Monitor, RareVecError
from rarevec.monitor import part
from rarevec.runtime import executor
from rarevec.runtime.executor import Workers, map_blocks, map_on_threads, meanwhile

FATAL = 7


def with_process(block):
    return block, os.getpid()


def set_up():
    return with_process


def set_up_to_die():
    return lambda block: os._exit(1) if block == FATAL else with_process(block)


def mapped(set_up, jobs=2, count=20, monitor=None):
    results = map_blocks(set_up, with_process, range(count), Workers(jobs), monitor or Monitor())
    blocks, processes = zip(*results, strict=True)
    assert blocks == tuple(range(count))
    return processes


def test_other_processes_take_every_block():
    assert os.getpid() not in mapped(set_up)


def test_threads_keep_the_order_and_blas_to_one_thread():
    def look(block):
        blas = [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]
        return block, get_ident(), max(blas)

    blocks, threads, blas = zip(*map_on_threads(look, range(9), Workers(), Monitor()), strict=True)
    assert (blocks, set(blas)) == (tuple(range(9)), {1})
    assert get_ident() not in threads


def test_work_on_another_thread_ends_with_the_block_that_began_it():
    def go_on(monitor):
        while True:
            monitor.sleep(0.001)
            monitor.check()

    with meanwhile(lambda _: 7, part(Monitor())) as result:
        assert result() == 7
    with meanwhile(go_on, part(Monitor())) as result:
        pass
    with pytest.raises(CancelledError):
        result()


def test_a_worker_that_cannot_see_the_cache_says_what_to_do(monkeypatch):
    monkeypatch.setattr(executor, "map_blocks", Mock(side_effect=FileError(Path("a"), "lost.")))
    with pytest.raises(RareVecError, match=r"lost\. Set RAREVEC_CACHE"):
        list(map_on_threads(abs, [1], Workers(scheduler="tcp://127.0.0.1:1"), Monitor()))


def test_this_process_takes_what_a_dead_one_left():
    assert set(mapped(set_up_to_die)[FATAL:]) == {os.getpid()}


def test_where_no_process_can_start_this_one_does_it_all(monkeypatch):
    def refuse(_):
        raise BlockingIOError

    monkeypatch.setattr("multiprocessing.context.SpawnProcess.start", refuse)
    assert set(mapped(set_up)) == {os.getpid()}


def test_more_processes_may_be_asked_for_than_windows_allows(monkeypatch):
    for module in ("concurrent.futures.process", "rarevec.runtime.executor"):
        monkeypatch.setattr(f"{module}.sys", SimpleNamespace(**vars(sys) | {"platform": "win32"}))
    assert os.getpid() not in mapped(set_up, jobs=127, count=1)


def test_cancelling_does_not_wait_for_the_processes():
    (monitor := Monitor()).cancel()
    with pytest.raises(CancelledError):
        mapped(set_up, jobs=1, monitor=monitor)


@pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
@pytest.mark.parametrize(("sent", "survives"), [("SIGINT", True), ("SIGKILL", False)])
def test_a_signal_while_a_process_starts_hangs_nothing(sent, survives, capfd):
    earlier = set(active_children())
    with executor._processes(pickle.dumps(set_up) + bytes(1 << 20), 1) as pool:
        answer = pool.submit(0)
        (process,) = set(active_children()) - earlier
        os.kill(process.pid, getattr(signal, sent))
        assert (answer.exception(60) is None) == survives
    assert "Traceback" not in capfd.readouterr().err


def test_another_process_does_not_run_the_main_script_again(write):
    script = """
import os
from rarevec import Monitor
from rarevec.runtime.worker import process_id, run_in_worker
print("begun", flush=True)
print(run_in_worker(process_id, Monitor()) != os.getpid())
"""
    command = [sys.executable, write("script.py", script)]
    assert subprocess.check_output(command, text=True) == "begun\nTrue\n"
