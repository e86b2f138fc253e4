from dataclasses import replace

import numpy as np
import pytest

from rarevec import InferenceSettings, Project, read_vectors
from rarevec.cli.main import main


@pytest.mark.parametrize("method", ["Fused", "Fine"])
def test_window_command_and_script_give_the_same_vectors(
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
        np.testing.assert_array_equal(other.matrix, window.matrix)


@pytest.mark.parametrize("limit", [1, 3])
def test_the_window_shows_the_list_that_a_script_saved(user, vectors, source, tmp_path, limit):
    project = Project(vectors, [])
    project._state.setup = replace(project._state.setup, most_suggested=2)
    project.add_corpus(source, limit=limit)
    project.save(tmp_path / "a.rarevec")
    user.drop(tmp_path / "a.rarevec")
    assert user.listed == project.words
    user.window.words.list.missing.limit.setValue(4)
    user.wait()
    assert len(user.listed) == 4
