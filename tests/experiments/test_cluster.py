import json
import os
import random
import re
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from rarevec import (
    Inferrer,
    Monitor,
    Project,
    RareVecError,
    adapt,
    open_lexicon,
    read_corpus,
    read_vectors,
    write_vectors,
)
from rarevec.cli.main import main
from rarevec.corpus.languages import find_in_language
from rarevec.evaluation.tables import records
from rarevec.experiments.running import cluster_executor, run_experiment
from rarevec.project import estimators
from rarevec.runtime.cluster import ClusterLostError
from rarevec.runtime.executor import Workers
from rarevec.text.words import underscored
from rarevec.vectors.arrays import lengths
from tests.adaptation.world import World
from tests.inference.topics import TOPICS, topical

pytest.importorskip("distributed")

NODE = [sys.executable, str(Path(__file__).with_name("dask_node.py"))]
# Given no host, Dask finds its own address by opening a socket towards a public one.
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
PATIENCE = 600


@pytest.fixture
def start(tmp_path):
    processes = []

    def start(*arguments, cache=None):
        """With no stealing, a cell that a worker was given stays with it until it dies."""
        environment = {**os.environ, "DASK_DISTRIBUTED__SCHEDULER__WORK_STEALING": "False"}
        environment |= {"DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
        environment |= {"RAREVEC_CACHE": str(cache)} if cache else {}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        processes.append(subprocess.Popen([*NODE, *map(str, arguments)], env=environment, **pipes))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def wait_for(process, pattern):
    seen = []
    for line in process.stderr:
        seen.append(line)
        if found := re.search(pattern, line):
            return found
    raise AssertionError("".join(seen))


@pytest.fixture
def scheduler(start):
    process = start("dask", "scheduler", "--port", "0", *LOOPBACK)
    return process, wait_for(process, r"Scheduler at:\s+(tcp://127\.0\.0\.1:\d+)")[1]


@pytest.fixture
def command(grid, write, scheduler):
    pairs = write("known.tsv", "".join("{}\t{}\t{}\n".format(*p) for p in grid.pair_sets[0].pairs))
    design = ["initialization", pairs, "--corpus", *grid.corpus, "--value", 20, "--runs", 2]
    return ["rarevec", "experiment", *design, "--scheduler", scheduler[1], "--json"]


@pytest.fixture
def losing_a_worker(start, scheduler, tmp_path):
    """Runs a command on two workers, of which one is killed, and returns its output."""
    if sys.platform == "win32":
        pytest.skip("it has no SIGKILL")

    def run(*command):
        arguments = ["worker", scheduler[1], "--nthreads", 1, "--no-nanny", *LOOPBACK]
        # Caches of their own, as on other machines.
        doomed, sound = (start(r, *arguments, cache=tmp_path / r) for r in ("doomed", "dask"))
        for worker in (doomed, sound):
            wait_for(worker, "Registered to")
        client = start(*command)
        output, messages = client.communicate(timeout=PATIENCE)
        assert client.returncode == 0, messages
        assert doomed.wait(PATIENCE) == -signal.SIGKILL
        assert (sound.poll(), scheduler[0].poll()) == (None, None)
        return output

    return run


def test_inference_survives_a_killed_worker(losing_a_worker, scheduler, write, tmp_path):
    chance, words = random.Random(0), [f"new{number}x" for number in range(1500)]
    lines = (" ".join([word, *chance.choices(chance.choice(TOPICS), k=9)]) for word in words)
    notes, listed = write("notes.txt", "\n".join(lines)), write("words.txt", "\n".join(words))
    write_vectors(topical(), base := tmp_path / "base.vec")
    given = ["--words", listed, "--source", notes, "--vectors", base, "--lexicon", "none"]
    losing_a_worker("rarevec", "infer", *given, "--scheduler", scheduler[1], "-o", tmp_path / "out")

    found = read_vectors(tmp_path / "out")
    alone = Inferrer(read_vectors(base), notes, lexicon=open_lexicon("none")).infer_all(words)
    assert list(found) == words
    np.testing.assert_allclose(found.matrix, [result.vector for result in alone], atol=1e-5)


def test_adapting_survives_a_killed_worker(losing_a_worker, scheduler, tmp_path, cache):
    world, folder = World(tmp_path), tmp_path / "texts"
    folder.mkdir()
    for number in range(4):
        (folder / f"{number}.txt").write_text("\n".join(world.lines[number::4]))
    given = [folder, "--vectors", world.file, "--scheduler", scheduler[1]]
    losing_a_worker("rarevec", "adapt", *given, "-o", tmp_path / "out.bin")

    shutil.rmtree(cache)
    found, alone = read_vectors(tmp_path / "out.bin"), adapt(folder, world.file).vectors()
    assert (list(found), "zorvex" in found) == (list(map(underscored, alone)), True)
    assert (np.abs(found.matrix - alone.matrix).max(axis=1) < 1e-5 * lengths(alone.matrix)).all()


def test_a_grid_survives_a_killed_worker(losing_a_worker, command, grid, cache, monitor):
    output = losing_a_worker(*command)
    assert len(list((cache / "cells").iterdir())) == 10

    shutil.rmtree(cache / "cells")
    with ThreadPoolExecutor(1) as executor:
        local = run_experiment(grid, executor, monitor)
    assert [table["rows"] for table in json.loads(output)] == list(map(records, local))


def test_a_cluster_with_no_workers_and_then_no_scheduler(start, scheduler, command):
    client = start(*command)
    wait_for(client, "Warning: The cluster has no workers yet")
    scheduler[0].kill()
    _, messages = client.communicate(timeout=PATIENCE)
    assert client.returncode == 1
    assert messages.splitlines()[-1].startswith(f"Error: The scheduler at {scheduler[1]} has gone")


def test_the_want_of_workers_is_told_while_reading_and_is_not_kept(start, scheduler, write):
    folder, told = write("texts/a.txt", "An otter swims.\n" * 40_000).parent, []
    write("texts/b.txt", "A heron waits.\n" * 40_000)

    def start_worker(problem):
        told.append(str(problem))
        start("dask", "worker", scheduler[1], "--no-nanny", *LOOPBACK)

    workers = Workers(scheduler=scheduler[1])
    find_in_language(folder, None, Monitor(on_warning=start_worker), workers=workers)
    read_corpus(folder, monitor=Monitor(on_warning=pytest.fail))
    assert [text.split(".")[0] for text in told] == ["The cluster has no workers yet"]


def test_a_project_keeps_the_words_from_before_the_cluster_was_lost(tmp_path, monkeypatch):
    def answer_once(set_up, here, blocks, *_):
        yield here(next(blocks))
        raise ClusterLostError("The scheduler has gone away.")

    monkeypatch.setattr(estimators, "map_blocks", answer_once)
    words, path = [f"reedbed{number}" for number in range(100)], tmp_path / "a.rarevec"
    with pytest.raises(SystemExit, match="1"):
        main(["infer", *words, "--scheduler", "tcp://127.0.0.1:1", "--project", str(path)])
    project = Project.open(path)
    assert [word for word in project.words if project.result(word)] == words[:64]


def test_an_address_at_which_nothing_listens(monitor, monkeypatch):
    monkeypatch.setattr("rarevec.runtime.cluster._SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        executor = cluster_executor(f"tcp://127.0.0.1:{unused.getsockname()[1]}", monitor)
        with pytest.raises(RareVecError, match="No Dask scheduler answers"), executor:
            pass


def test_without_dask_the_message_names_the_extra(monitor, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    executor = cluster_executor("tcp://127.0.0.1:1", monitor)
    with pytest.raises(RareVecError, match=r"rarevec\[cluster\]"), executor:
        pass
