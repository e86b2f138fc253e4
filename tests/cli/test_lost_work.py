"""Ways in which a command could lose work, or quietly do less than it was asked to."""

import csv
import json
import os
import signal
import sqlite3
import threading
from contextlib import closing
from importlib.metadata import version

import numpy as np
import pytest

from rarevec import Edits, FileError, Monitor, Project, adapt, read_vectors
from rarevec.monitor import Part
from tests.adaptation.world import World

ADAPT = "adapt corpus.txt --vectors base.bin --project a.rarevec"


@pytest.fixture
def world(tmp_path):
    return World(tmp_path)


@pytest.fixture
def at_stage(monkeypatch):
    """Takes the start of a stage's name, and what to do when a monitor first reports it."""

    def install(wanted, act):
        report, waiting = Part.report, [act]

        def watch(monitor, stage, *rest, **named):
            if stage.startswith(wanted) and waiting:
                waiting.pop()(monitor)
            report(monitor, stage, *rest, **named)

        monkeypatch.setattr(Part, "report", watch)

    return install


@pytest.mark.parametrize("stage", ["Reading corpus", "Finding abbreviations", "Inferring"])
def test_update_finishes_an_interrupted_adaptation(run, world, at_stage, stage):
    at_stage(stage, lambda _: signal.raise_signal(signal.SIGINT))
    assert "“rarevec update” finishes it" in run(f"{ADAPT} --language en")[2]
    assert run("update a.rarevec")[0] == 0
    finished, whole = Project.open(world.folder / "a.rarevec"), adapt(world.corpus, world.file)
    assert finished.words == whole.words
    np.testing.assert_allclose(finished.vectors().matrix, whole.vectors().matrix, atol=1e-5)


def test_of_two_saves_that_overlap_one_is_refused(world):
    Project(world.file, []).save(path := world.folder / "a.rarevec")
    both_writing, refused = threading.Barrier(2, timeout=60), []

    def save(word):
        def meet(progress):
            if progress.stage.startswith("Saving") and not has_met:
                has_met.append(both_writing.wait())

        project, has_met = Project.open(path), []
        project.add_words(word)
        project.edit(word, Edits(definition="a word"))
        try:
            project.save(monitor=Monitor(meet))
        except FileError:
            refused.append(word)

    threads = [threading.Thread(target=save, args=[word]) for word in ("weir", "sluice")]
    for method in ("start", "join"):
        for thread in threads:
            getattr(thread, method)()
    assert sorted([*refused, *Project.open(path).words]) == ["sluice", "weir"]


def test_two_commands_that_create_one_project_both_keep_their_work(run, world, at_stage):
    other = Project(world.file, [])
    other.add_words("weir")
    at_stage("Inferring", lambda _: other.save(world.folder / "a.rarevec"))
    status, _, told = run(ADAPT)
    assert (status, "This run's work is in a-2.rarevec" in told) == (1, True)
    assert Project.open(world.folder / "a.rarevec").words == ["weir"]
    assert "zorvex" in Project.open(world.folder / "a-2.rarevec").words


def test_update_writes_what_adapt_wrote(run, world):
    run(f"{ADAPT} -o out.bin")
    adapted = (out := world.folder / "out.bin").read_bytes()
    assert run("update a.rarevec -o out.bin")[0] == 0
    assert out.read_bytes() == adapted
    assert run("update a.rarevec -o out.bin --listed-only")[0] == 0
    listed = Project.open(world.folder / "a.rarevec").words
    assert [word.replace("_", " ") for word in read_vectors(out)] == listed


def test_reports_have_the_typed_definition(run, world):
    project = adapt(world.corpus, world.file)
    project.edit("zorvex", Edits(definition="a knot for wet rope"))
    project.save(world.folder / "a.rarevec")
    for suffix, read in ((".json", json.load), (".csv", csv.DictReader)):
        assert run(f"update a.rarevec --report report{suffix}")[0] == 0
        with (world.folder / f"report{suffix}").open(encoding="utf-8-sig") as file:
            definitions = {row["word"]: row["definition"] for row in read(file)}
        assert (definitions["zorvex"], definitions["quillo"]) == ("a knot for wet rope", "")


def test_a_project_opens_while_sqlite_cannot_lock_it(world):
    project = Project(world.file, [])
    project.add_words("weir")
    project.save(path := world.folder / "a.rarevec")
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert Project.open(path).words == ["weir"]


def test_an_edit_that_keeps_the_size_of_one_of_many_files_is_noticed(world, write, monitor):
    for number in range(300):
        write(f"texts/{number}.txt", "weir")
    large = write("texts/large.txt", "\n".join(world.lines) * 7)
    project = Project(world.file, [large.parent])
    project.save(world.folder / "a.rarevec")
    content, before = bytearray(large.read_bytes()), large.stat()
    content[len(content) // 2] ^= 1
    large.write_bytes(content)
    os.utime(large, ns=(before.st_atime_ns, before.st_mtime_ns + 10**9))
    Project.open(world.folder / "a.rarevec", monitor=monitor)
    assert monitor.texts[0].startswith("texts has changed")


def test_a_project_lists_every_missing_word(world, write):
    names = [f"{first}{second}x" for first in world.base.words[:40] for second in world.topics[0]]
    names += [f"{name}y" for name in names[:200]]
    project = Project(world.file, [])
    project.add_corpus(write("names.txt", "\n".join(f"It is the {name}." for name in names)))
    assert set(project.words) >= set(names)
    assert len(set(names)) == 1200


def test_a_corpus_may_be_named_glossary(run, world, write):
    for name in ("glossary", "notes"):
        write(f"texts/{name}", "\n".join(world.lines[:300]))
        assert run(f"infer zorvex --vectors base.bin --source texts/{name} -o {name}.txt")[0] == 0
    assert (world.folder / "glossary.txt").read_text() == (world.folder / "notes.txt").read_text()


@pytest.mark.parametrize(
    "command",
    [
        "infer zorvex --source rows.jsonl --explain -o out.txt",
        "compare rows.jsonl --by side",
        "compare rows.jsonl --by side --groups none",
    ],
)
def test_no_escape_sequence_reaches_the_terminal(run, world, write, command):
    escapes = "\x1b]0;title\x07\x1b[2J\x9b31m"
    rows = (
        {"title": f"Row {escapes}", "side": f"{escapes}{at % 2}", "text": f"{line} {escapes}"}
        for at, line in enumerate(world.lines[:601])
    )
    write("rows.jsonl", "\n".join(map(json.dumps, rows)))
    printed = "".join(run(f"{command} --vectors base.bin")[1:])
    assert not set(printed) & {"\x1b", "\x07", "\x9b"}
    assert r"\x1b[2J" in printed


def test_the_version_is_printed(run):
    assert run("--version") == (0, f"rarevec {version('rarevec')}\n", "")
