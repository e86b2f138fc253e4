"""The language is that of most of the text, and the rest of the text does no harm."""

import json

import numpy as np
import pytest

from rarevec import ReadOptions, Vectors, adapt, load_starter, read_vectors, write_vectors
from tests.prose import THINGS, prose


def terms(run, arguments):
    status, shown, told = run(f"terms {arguments} --json --all")
    assert status == 0, told
    return [term["term"] for term in json.loads(shown)], told


def base_of(language, more=()):
    """It has the language's words, but not those for things, and many that no text here has."""
    words = dict.fromkeys(prose(language, 200).lower().replace(".", "").split())
    words = [word for word in words if word not in THINGS[language]]
    words += [*more, *(f"w{number}" for number in range(100))]
    return Vectors(words, np.random.default_rng(0).normal(size=(len(words), 8)))


@pytest.fixture
def mostly_english(write):
    """Most files are French, and the English one begins in French too."""
    for number in range(5):
        write(f"texts/a{number}.txt", prose("fr", 50, number))
    return write("texts/b.txt", prose("fr", 60) + prose("en", 2500)).parent


def test_the_language_is_that_of_most_words_and_not_of_the_beginnings(mostly_english, monitor):
    project = adapt(mostly_english, base_of("en"), monitor=monitor)
    assert project.settings.language == "en"
    assert "fairlead" in project.words


def test_text_in_another_language_gives_no_terms_and_is_named(run, mostly_english):
    found, told = terms(run, "texts")
    french = set(prose("fr", 200).lower().split()) - set(prose("en", 200).lower().split())
    assert "fairlead" in found
    assert not french & {word for term in found for word in term.split()}
    assert "of the text is not English, but mostly French, and was set aside" in told


def test_the_text_that_was_set_aside_is_used_when_its_language_is_named(run, mostly_english):
    found, _ = terms(run, "texts --language fr")
    assert ("guindeau" in found, "fairlead" in found) == (True, False)


def test_a_language_with_close_relatives_is_not_taken_for_english(write, monitor):
    project = adapt(write("luka.txt", prose("hr", 100)), base_of("hr"), monitor=monitor)
    assert project.settings.language in ("hr", "bs", "sr")


def test_options_that_name_no_language_leave_it_to_be_recognised(write, monitor):
    corpus, options = write("port.txt", prose("fr", 100)), ReadOptions(encoding="utf-8")
    assert adapt(corpus, base_of("fr"), options=options, monitor=monitor).settings.language == "fr"


def test_a_corpus_that_is_added_is_read_in_its_own_language(write, monitor):
    project = adapt(write("port.txt", prose("fr", 400)), base_of("fr"), monitor=monitor)
    project.add_corpus(write("harbour.txt", prose("en", 60)), monitor=monitor)
    project.update(monitor=monitor)
    assert "fairlead" not in project.words
    assert any("not French, but mostly English" in warning for warning in monitor.texts)


@pytest.mark.parametrize("command", ["adapt -o out.txt", "terms"])
def test_a_base_in_another_language_is_remarked_on(run, write, tmp_path, command):
    common = prose("fr", 100).lower().replace(".", "").split()
    endings = ("ement", "ation", "aient", "eux")
    words = dict.fromkeys([*common, *(word + end for end in endings for word in common)])
    matrix = np.random.default_rng(0).normal(size=(len(words), 8))
    write_vectors(Vectors(list(words), matrix), tmp_path / "base.vec")
    write("harbour.txt", prose("en", 100))
    write("port.txt", prose("fr", 100))
    assert "The base looks French" in run(f"{command} harbour.txt --vectors base.vec")[2]
    assert "The base looks" not in run(f"{command} port.txt --vectors base.vec")[2]


@pytest.mark.parametrize("is_trained_on_it", [False, True])
def test_a_base_gives_the_same_words_as_a_path_and_as_an_object(
    write, tmp_path, monitor, is_trained_on_it
):
    corpus, base = write("port.txt", prose("fr", 300)), base_of("fr")
    if is_trained_on_it:
        words = [word for word in [*base.words, *THINGS["fr"]] if word[0] != "w"]
        base = Vectors(words, np.random.default_rng(0).normal(size=(len(words), 8)))
    write_vectors(base, path := tmp_path / "base.bin")
    by_path, by_object = (adapt(corpus, v, monitor=monitor) for v in (path, read_vectors(path)))
    assert by_path.words == by_object.words


def test_a_named_language_brings_its_starter_and_the_nearest_english_words(run, tmp_path):
    command = "infer --language de Winter Gurkenfabrik --explain --report r.json -o out.txt"
    status, shown, told = run(command)
    assert (status, "CC BY-SA" in told) == (0, True)
    np.testing.assert_allclose(
        read_vectors(tmp_path / "out.txt")["Winter"], load_starter("de")["Winter"], atol=1e-5
    )
    records = json.loads((tmp_path / "r.json").read_bytes())
    winter, factory = (record["english_neighbours"] for record in records)
    assert ("winter" in winter, "winters" in winter) == (True, False)
    assert {"factory", "cucumber"} & {*factory}
    assert f"Nearest in English: {winter[0]} " in shown
    assert "in English" not in run("infer winter --explain -o out.txt")[1]


def test_pairs_are_scored_on_the_starter_of_their_language(run, write):
    pairs = ["Kühlschrank Gefriertruhe 8", "Fahrrad Motorrad 6", "Gurke Gerechtigkeit 0"]
    write("pairs.txt", "\n".join(pairs).replace(" ", "\t"))
    _, shown, told = run("evaluate pairs.txt --json")
    assert (json.loads(shown)[0]["missed"], "German starter model" in told) == (0, True)
    assert json.loads(run("evaluate pairs.txt --json --language en")[1])[0]["missed"] > 0


def test_senses_have_their_nearest_english_words(run, write):
    write("port.txt", prose("fr", 60))
    [found] = json.loads(run("senses port.txt bateau --json")[1])
    assert "boat" in found["senses"][0]["english_neighbours"]
