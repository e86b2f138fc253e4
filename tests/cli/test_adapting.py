import json

import numpy as np
import pytest

from rarevec import Project, adapt, read_vectors
from tests.adaptation.world import World
from tests.text.test_recognition import TEXTS


@pytest.fixture
def world(tmp_path):
    return World(tmp_path)


def test_the_command_writes_the_whole_base_as_the_function_has_it(run, world, write):
    write("more.txt", "salt marsh zorvex")
    status, _, told = run("adapt corpus.txt --vectors base.bin --words more.txt -o out.txt")
    assert status == 0
    assert f"its own meaning to 1 known word: {world.shifted}." in told
    written = read_vectors(world.folder / "out.txt")
    expected = adapt(world.corpus, world.file, words="salt marsh zorvex").vectors()
    assert written.words == expected.words
    assert written.words[: len(world.base)] == world.base.words
    np.testing.assert_array_equal(written.matrix, expected.matrix)


def test_a_project_keeps_the_chosen_meaning_and_follows_more_text(run, world, write):
    command = "adapt corpus.txt --vectors base.bin --project a.rarevec --min-count 3"
    assert run(f"{command} --base-meaning {world.shifted}")[0] == 0
    write("new.txt", "\n".join(f"The {word} is a plimbo." for word in world.topics[5][:4]))
    assert run("update a.rarevec --add new.txt --report a.json")[0] == 0
    statuses = {e["word"]: e["status"] for e in json.loads((world.folder / "a.json").read_text())}
    assert (statuses[world.shifted], statuses["plimbo"]) == ("known", "inferred")
    assert run(f"{command} --corpus-meaning {world.shifted}")[0] == 0
    project = Project.open(world.folder / "a.rarevec")
    assert [world.topic_of(project.result(w).vector) for w in (world.shifted, "plimbo")] == [2, 5]


def test_a_corpus_with_nothing_new_gives_the_base(run, world, write):
    write("known.txt", " ".join(world.topics[0]))
    assert run("adapt known.txt --vectors base.bin -o out.bin --language en")[0] == 0
    assert (world.folder / "out.bin").read_bytes() == world.file.read_bytes()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "Name a file to write"),
        ("-o corpus.txt", "corpus.txt"),
        ("-o a.txt --base-meaning zorvex", "The base lacks “zorvex”"),
        ("-o a.txt --base-meaning a --corpus-meaning a", "cannot have both"),
    ],
)
def test_mistakes_are_named(run, world, options, cause):
    status, _, told = run(f"adapt corpus.txt --vectors base.bin {options}")
    assert status
    assert cause in told
    assert world.corpus.read_text().splitlines() == world.lines


def test_russian_gets_a_base_of_its_own(run, write, tmp_path):
    write("ru.txt", TEXTS["ru"])
    status, _, told = run("adapt ru.txt -o out.txt")
    assert status == 0
    assert "the text is Russian" in told
    assert "rarevec download fasttext-crawl-ru-300" in told
    vectors = read_vectors(tmp_path / "out.txt")
    assert "пароль" in vectors
    assert "river" not in vectors


def test_infer_is_never_confident_of_russian_on_the_english_starter(run, write):
    write("ru.txt", TEXTS["ru"] + " Password and login.")
    _, shown, told = run("infer коротким --source ru.txt --explain -o out.txt")
    assert "Russian has no starter model, so the English one is used" in told
    assert "Confidence: low" in shown


def exported(run, world, command):
    status, _, told = run(f"{command} -o out.bin")
    assert status == 0, told
    return read_vectors(world.folder / "out.bin"), told


def test_a_meaning_is_chosen_in_any_case_and_after_the_corpus_has_moved(run, world):
    exported(run, world, "adapt corpus.txt --vectors base.bin --project a.rarevec")
    world.corpus.rename(world.folder / "moved.txt")
    command = f"adapt moved.txt --project a.rarevec --base-meaning {world.shifted.upper()}"
    vectors, _ = exported(run, world, command)
    np.testing.assert_array_equal(vectors[world.shifted], world.base[world.shifted])
    assert world.shifted.upper() not in vectors.words


def test_suggestions_go_when_their_reason_does(run, world):
    command = "adapt corpus.txt --vectors base.bin --project a.rarevec"
    assert "quillo" in exported(run, world, command)[0]
    assert "quillo" not in exported(run, world, f"{command} --min-count 20")[0]
    assert "quillo" in exported(run, world, f"{command} --min-count 2")[0]
    vectors, _ = exported(run, world, "update a.rarevec --remove corpus.txt --merge")
    np.testing.assert_array_equal(vectors.matrix[: len(world.base)], world.base.matrix)


def test_a_word_that_the_corpus_lacks_cannot_take_its_meaning(run, world, write):
    write("a.txt", "The zorvex is here.")
    command = f"adapt a.txt --vectors base.bin --corpus-meaning {world.shifted}"
    vectors, told = exported(run, world, command)
    assert "never uses" in told
    np.testing.assert_array_equal(vectors[world.shifted], world.base[world.shifted])


def test_text_in_another_language_than_the_projects_is_remarked_on(run, world, write):
    write("de.txt", TEXTS["de"])
    run("infer zorvex --vectors base.bin --language en --project a.rarevec")
    _, told = exported(run, world, "adapt de.txt --project a.rarevec")
    assert "it looks German, but is read in the project's language, English" in told


def test_a_project_keeps_its_language_until_another_is_named(run, world, write):
    write("de.txt", TEXTS["de"])
    command = "adapt de.txt --vectors base.bin --project a.rarevec"
    for options, language in (("--language en", "en"), ("", "en"), ("--language de", "de")):
        exported(run, world, f"{command} {options}")
        recipe = Project.open(world.folder / "a.rarevec")._state.recipe
        assert recipe.settings.language == recipe.adapted[0].options.language == language
