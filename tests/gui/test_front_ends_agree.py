"""The window, the commands and the API are taken through the same cases, and must agree."""

import json
import shutil

import numpy as np
import pytest

from rarevec import (
    Edits,
    InferenceSettings,
    OnlineOptions,
    Project,
    TextEncoder,
    adapt,
    read_vectors,
)
from rarevec.cli.main import main
from rarevec.errors import RareVecWarning
from tests.adaptation.world import World
from tests.listener import Listener
from tests.mock_server import Answer
from tests.prose import prose


class FrontEnd:
    """Each step opens the project, does one thing, brings it up to date, saves it and exports."""

    def __init__(self, world, folder):
        folder.mkdir()
        self.corpus, self.base = (shutil.copy(file, folder) for file in (world.corpus, world.file))
        self.folder, self.file, self.out = folder, folder / "a.rarevec", folder / "out.bin"

    def outcome(self):
        project = Project.open(self.file, monitor=Listener())
        statuses = [(word, project.result(word).status) for word in project.words]
        return statuses, project.pending, project.settings.language, read_vectors(self.out)


class Script(FrontEnd):
    def begin(self):
        self._finish(adapt(self.corpus, self.base))

    def update(self, act=lambda project: None):
        act(project := Project.open(self.file, online=OnlineOptions(), monitor=Listener()))
        project.update(monitor=Listener())
        self._finish(project)

    def define(self, word, text):
        def act(project):
            project.add_words(word)
            project.edit(word, Edits(definition=text))

        self.update(act)

    def add_corpus(self, path):
        self.update(lambda project: project.add_corpus(path, monitor=Listener()))

    def add_service(self, name):
        self.update(lambda project: project.add_source(name))

    def _finish(self, project):
        project.save(self.file)
        project.export(self.out, merge=True)


class Commands(FrontEnd):
    def begin(self):
        self._run(
            "adapt", self.corpus, "--vectors", self.base, "--project", self.file, "-o", self.out
        )

    def update(self, *more):
        self._run("update", self.file, "--online", "-o", self.out, *more)

    def define(self, word, text):
        self._run("infer", word, "--define", text, "--project", self.file)
        self.update()

    def add_corpus(self, path):
        self.update("--add", path)

    def add_service(self, name):
        self._run("infer", "zorvex", "--source", name, "--project", self.file)
        self.update()

    def _run(self, *arguments):
        with pytest.raises(SystemExit):
            main(list(map(str, arguments)))


class Window(FrontEnd):
    user = None

    def begin(self):
        self.user.drop(self.base, self.corpus)
        self.user.press("Adapt to the corpus")
        self.user.save(self.file)
        self._export()

    def update(self, act=lambda: None):
        user = self.user
        user.choose("New project")
        user.drop(self.file)
        if user.dialog:
            user.press("Open without it")
        act()
        user.wait()
        if user.window.words.infer.isEnabled():
            user.click(user.window.words.infer)
        user.choose("Save project")
        self._export()

    def define(self, word, text):
        def act():
            self.user.add_words(word)
            self.user.wait()
            self.user.enter(self.user.window.words.details.evidence.edit_bar.definition, text)

        self.update(act)

    def add_corpus(self, path):
        self.update(lambda: self.user.drop(path))

    def add_service(self, name):
        self.update(lambda: self.user.window.workspace.sources.add_online(name))

    def _export(self):
        self.out.unlink(missing_ok=True)
        self.user.export(self.out, merged=True, format="word2vec binary")


def cases(front_end, world, service):
    """Yields the name of each case once the front end has been through it."""
    corpus = front_end.folder / "corpus.txt"
    front_end.begin()
    yield "a first run"
    front_end.define("zorvex", " ".join(world.topics[7][:3]))
    yield "an edit"
    kept = [line for line in world.lines if "Quillo" not in line]
    corpus.write_text("\n".join([*kept, *(f"The {w} is a plimbo." for w in world.topics[5][:4])]))
    front_end.update()
    yield "a changed corpus"
    corpus.rename(away := corpus.with_name("away.txt"))
    front_end.update()
    yield "a lost corpus"
    away.rename(corpus)
    (french := corpus.with_name("port.txt")).write_text(prose("fr", 60), "utf-8")
    front_end.add_corpus(french)
    yield "two languages"
    front_end.add_service(service)
    yield "a failing source"


def test_all_three_agree_in_every_case(user, starter, worker, server, tmp_path, monkeypatch):
    server.answer(Answer(status=403))
    world, outcomes = World(tmp_path), {}
    for kind in (Script, Commands, Window):
        front_end = kind(world, tmp_path / kind.__name__)
        front_end.user = user
        for case in cases(front_end, world, f"mediawiki:{server.url}/api.php"):
            *facts, vectors = front_end.outcome()
            *expected, expected_vectors = outcomes.setdefault(case, [*facts, vectors])
            assert (facts, vectors.words) == (expected, expected_vectors.words), (kind, case)
            np.testing.assert_allclose(vectors.matrix, expected_vectors.matrix, atol=1e-5)

    def topics(case):
        vectors, words = outcomes[case][-1], ("zorvex", "quillo", "plimbo", world.shifted)
        return [world.topic_of(vectors[word]) if word in vectors else None for word in words]

    assert topics("a first run") == [0, 1, None, 2]
    assert topics("an edit") == [7, 1, None, 2]
    for case in ("a changed corpus", "a lost corpus", "two languages", "a failing source"):
        assert topics(case) == [7, None, 5, 2], case
    assert (outcomes["two languages"][2], "guindeau" in outcomes["two languages"][-1]) == (
        "en",
        False,
    )
    assert [bool(outcomes[case][1]) for case in outcomes] == [0, 0, 0, 1, 0, 1]


@pytest.mark.parametrize("method", ["Fused", "Fine"])
def test_all_three_agree_when_they_only_search(
    user, vectors, source, wordnet, tmp_path, monkeypatch, method
):
    words = ["warfarin", "zither", "warfarin dose", "tablet"]
    user.window.workspace.missing.set_limit(0)
    user.window.words.adapts.click()
    user.use_method(method)
    user.drop(vectors, source)
    user.infer(", ".join(words))
    user.export(tmp_path / "window.bin", format="word2vec binary")

    monkeypatch.setenv("RAREVEC_CACHE", str(tmp_path / "cache of the command"))
    flags = [
        "--vectors",
        vectors,
        "--source",
        source,
        "--source",
        "glossary",
        "--refine",
        "--method",
        method.lower(),
    ]
    with pytest.raises(SystemExit, match="0"):
        main(["infer", *words, *map(str, flags), "-o", str(tmp_path / "command.bin")])

    monkeypatch.setenv("RAREVEC_CACHE", str(tmp_path / "cache of the script"))
    project = Project(
        vectors, [source, "glossary"], InferenceSettings(method=method.lower(), refine=True)
    )
    project.add_words(words)
    project.update()
    project.export(tmp_path / "script.bin")

    window, *others = (read_vectors(tmp_path / f"{n}.bin") for n in ("window", "command", "script"))
    assert len(window) >= 3
    for other in others:
        assert other.words == window.words
        np.testing.assert_allclose(other.matrix, window.matrix, atol=1e-5)


@pytest.mark.parametrize("limit", [1, 3])
def test_the_window_shows_the_list_that_a_script_saved(user, vectors, source, tmp_path, limit):
    project = Project(vectors, [])
    project.add_corpus(source, limit=limit)
    project.save(tmp_path / "a.rarevec")
    user.drop(tmp_path / "a.rarevec")
    assert user.listed == project.words
    user.window.words.list.missing.limit.setValue(4)
    user.wait()
    assert len(user.listed) == 4


def test_all_three_find_the_same_passages_and_export_the_same_encoder(
    user, worker, tmp_path, monkeypatch, capsys
):
    world, page = World(tmp_path), user.window.search
    query = f"zorvx {world.shifted}"
    user.drop(world.file, world.corpus)
    user.window.show_page(page)
    user.enter(page.query, query)
    shown = [*page.hits.items.rows]
    user.click(page.like)
    shown += page.hits.items.rows
    user.window.workspace.exporter.encoder(tmp_path / "encoder")
    user.window.workspace.exporter.documents(tmp_path / "window.npy")
    user.wait()

    monkeypatch.setenv("RAREVEC_CACHE", str(tmp_path / "cache of the others"))
    flags = ["--vectors", world.file, "--like", shown[0].number, "--json"]
    with pytest.raises(SystemExit, match="0"):
        main(list(map(str, ["search", world.corpus, query, *flags])))
    printed = [hit for result in json.loads(capsys.readouterr().out) for hit in result["hits"]]
    project = adapt(world.corpus, world.file)
    found = [*project.search(query).hits, *project.more_like(shown[0].number).hits]

    assert len(shown) == 20
    for hits in (printed, list(map(vars, found))):
        assert [hit["passage"] for hit in hits] == [hit.passage for hit in shown]
        scores = [hit["score"] for hit in hits]
        assert scores == pytest.approx([hit.score for hit in shown], abs=1e-4)
    assert [hit.matches for hit in found] == [hit.matches for hit in shown]
    exported = TextEncoder.load(tmp_path / "encoder")
    np.testing.assert_allclose(exported.encode(query), project.encoder().encode(query), atol=1e-4)
    with pytest.warns(RareVecWarning, match="one document"):
        project.export_documents(tmp_path / "script.npy")
    np.testing.assert_allclose(*map(np.load, tmp_path.glob("*.npy")), atol=1e-4)
