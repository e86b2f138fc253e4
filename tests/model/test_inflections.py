import json

import numpy as np
import pytest

import rarevec
from rarevec import Monitor, Vectors
from rarevec.inference.neighbours import base_finder
from rarevec.model.inflections import Inflections


@pytest.mark.parametrize(
    ("word", "left_out", "kept"),
    [
        ("dogs", ["dog", "Dog", "dog's", "guide dog", "dog_food"], ["dogma", "puppy"]),
        (
            "white dwarf",
            ["white dwarfs", "white-dwarf", "white dwarf star"],
            ["dwarf", "red dwarf"],
        ),
        ("new", ["newest"], ["news", "news agency"]),
        ("plane", ["planes"], ["planet", "plan"]),
        ("running", ["run", "runs"], ["runner"]),
        ("email", ["e-mail", "emails"], ["mail"]),
        ("zorvex", ["zorvexes"], ["zorvin"]),
        ("file", ["file1", "File22"], ["profile1", "profile2"]),
        ("file1", ["file1 name"], ["file", "file2", "file12"]),
    ],
)
def test_a_words_own_forms_and_phrases_are_left_out(word, left_out, kept):
    inflections = Inflections("en", rarevec.load_starter())
    assert list(inflections.informative(word, left_out + kept)) == kept


def test_a_neighbour_is_shown_in_its_first_form_only():
    given = ["puppies", "cat", "Puppy", "cats", "puppy food"]
    shown = Inflections("en", None).informative("dog", given)
    assert list(shown) == ["puppies", "cat", "puppy food"]


def test_in_a_language_with_no_list_of_endings_the_vectors_decide():
    words = ["Hund", "Hunde", "Hunden", "hundert", "Katze"]
    vectors = Vectors(words, [[1, 0], [1, 0.1], [1, 0.2], [0.3, 1], [1, 0.3]])
    assert list(Inflections("de", vectors).informative("Hund", words)) == ["hundert", "Katze"]


def test_the_list_is_filled_however_many_are_left_out():
    words = ["star", *(f"star {number}" for number in range(100)), "sun", "moon"]
    base = Vectors(words, np.column_stack([np.ones(len(words)), np.arange(len(words)) / 50]))

    def nearest(with_inflections):
        finder = base_finder(base, "en", with_inflections=with_inflections)
        return [word for word, _ in finder.nearest({"star": base["star"]}, 3, Monitor())["star"]]

    assert nearest(False) == ["sun", "moon"]
    assert nearest(True) == [word for word, _ in base.most_similar("star", 3)]


def test_a_report_has_inflections_only_on_request(tmp_path):
    project, path = rarevec.Project(), tmp_path / "report.json"
    project.add_words(["dogs"])
    project.update()
    for with_inflections in (False, True):
        project.write_report(path, with_inflections=with_inflections)
        (record,) = json.loads(path.read_bytes())
        assert ("dog" in record["neighbours"], len(record["neighbours"])) == (with_inflections, 10)
