"""A project's starter is that of its language."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from rarevec import Edits, InferenceSettings, Inferrer, Meaning, Project, Vectors, load_starter
from rarevec.project.list_language import list_language
from tests.project.test_migrations import FIXTURES
from tests.prose import prose

GERMAN = ["Gurkenfabrik", "Kühlschranktür", "vergessen", "Fahrradschloss"]


def set_language(project, language):
    project.settings = replace(project.settings, language=language)


def test_the_starter_follows_the_corpora(write, monitor):
    project = Project()
    project.add_corpus(corpus := write("port.txt", prose("fr", 40)), monitor=monitor)
    assert project.base is load_starter("fr")
    assert "gardien" not in project.words  # Only the English starter lacks it.
    project.remove_source(corpus)
    assert project.base is load_starter()


def test_another_language_outdates_the_results_and_the_first_brings_them_back(tmp_path, monitor):
    project = Project()
    project.add_words(["hepatectomies"])
    project.edit("hepatectomies", edits := Edits(added_words="liver"))
    project.update()
    vector = project.result("hepatectomies").vector
    set_language(project, "de")
    project.save(tmp_path / "a.rarevec")
    project = Project.open(tmp_path / "a.rarevec", monitor=monitor)
    assert (project.base, project.pending) == (load_starter("de"), ["hepatectomies"])
    set_language(project, "en")
    assert (project.pending, project.edits("hepatectomies"), monitor.texts) == ([], edits, ())
    np.testing.assert_array_equal(project.result("hepatectomies").vector, vector)


@pytest.mark.parametrize("kind", ["own", "starter"])
def test_a_base_that_was_given_stays(kind, tmp_path):
    base = load_starter() if kind == "starter" else Vectors(["otter", "river"], np.eye(2))
    set_language(project := Project(base), "de")
    project.save(tmp_path / "a.rarevec")
    assert Project.open(tmp_path / "a.rarevec").base.words == base.words


def test_a_starter_that_is_given_brings_its_language():
    base = load_starter("de")
    assert Project(base).settings.language == "de"
    inferrer = Inferrer(base, settings=InferenceSettings(refine=True))
    assert (inferrer.settings.language, inferrer.sources) == ("de", ())


def test_a_german_noun_is_listed_once_and_with_its_capital():
    project = Project(load_starter("de"))
    for word in ("kündigung", "Kündigung"):
        project.choose_meaning(word, Meaning.BASE)
    assert project.words == ["Kündigung"]


def test_a_list_of_words_tells_its_language_unless_anything_else_is_named(write, monitor):
    def language(*arguments):
        project = Project(*arguments)
        project.add_words(GERMAN)
        project.update(monitor=monitor)
        assert (project.base.language, project.pending) == (project.settings.language, [])
        return project.settings.language

    assert language() == "de"
    assert "German starter model" in monitor.texts[0]
    assert language(None, [write("harbour.txt", prose("en", 20))]) == "en"
    assert language(None, None, InferenceSettings(language="fr")) == "fr"


@pytest.mark.parametrize(
    "words",
    [
        "Lutra lutra,Quercus robur,Salmo trutta fario,Vulpes vulpes,Bellis perennis",
        "apixaban,pembrolizumab,metformin,sitagliptin,dapagliflozin",
        "definately,recieve,seperate,acommodation,goverment",
        "zorvex,quillo,xqzt",
        "café",
    ],
)
def test_what_english_users_ask_for_stays_english(words):
    assert list_language(words.split(",")) == "en"


def test_a_released_project_on_the_english_starter_opens_whole(tmp_path, monitor):
    path = shutil.copytree(FIXTURES, tmp_path / "old") / "french.rarevec"
    expected = json.loads(path.with_suffix(".json").read_bytes())
    for _ in ("as released", "saved again"):
        project = Project.open(path, monitor=monitor)
        assert project.base is load_starter("fr")
        assert project.words == project.pending == list(expected)
        assert project.edits("écluse") == Edits(added_words="floodgate", definition="un canal")
        for word, stored in expected.items():
            assert project.result(word).status == stored["status"]
            np.testing.assert_allclose(project.result(word).vector[:4], stored["vector"], atol=1e-5)
        assert project.result("guindeau").hits
        project.save()
    assert ["earlier starter" in text for text in monitor.texts] == [True]
    project.update(monitor=monitor)
    assert (project.pending, project.edits("écluse").definition) == ([], "un canal")


_WATCHED = """
import sys
opened = []
sys.addaudithook(lambda event, arguments: event == "open" and opened.append(str(arguments[0])))
import rarevec
project = rarevec.Project()
project.add_words(["hepatectomy", "shyster", "thaumaturge", "zorvex"])
project.update()
project.write_report(sys.argv[1])
print(*[name for name in opened if name.endswith(".npz")], sep="\\n")
"""


def test_english_work_opens_no_pack(tmp_path):
    command = [sys.executable, "-c", _WATCHED, str(tmp_path / "report.csv")]
    opened = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    shipped = {Path(name).name for name in opened if "rarevec_resources" in name}
    assert shipped == {"starter.npz"}


def test_one_rare_word_in_chinese_characters_is_chinese():
    assert list_language(["小爪水獭"]) == "zh"
