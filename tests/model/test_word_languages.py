import subprocess
import sys

import pytest

from rarevec.model.word_languages import likeliest_language


@pytest.mark.parametrize(
    ("text", "usual", "expected"),
    [
        ("Wie lange dauert die Probezeit", "en", "de"),
        ("Gurkenfabrik", "en", "de"),
        ("le pain du boulanger", "en", "fr"),
        ("l'écluse", "de", "fr"),
        ("holiday pay", "de", "en"),
        ("the one to save the world", "de", "en"),
        ("Not", "de", "de"),
        ("four", "fr", "fr"),
        ("smartphone", "en", "en"),
        ("如何创建图层", "de", "zh"),
        ("chat pain gift", "en", "en"),
        ("chat pain", "fr", "fr"),
        ("zorvex qqxxzz 12", "de", "de"),
        ("teh wether forcast", "en", "en"),
        ("", "fr", "fr"),
        ("the weather", "sv", "sv"),
    ],
)
def test_the_usual_language_stays_unless_another_is_plainly_likelier(text, usual, expected):
    assert likeliest_language(text.split(), usual) == expected


def test_the_loans_of_the_users_text_speak_for_no_other_language():
    words = ["shared", "branch"]
    assert likeliest_language(words, "de") == "en"
    assert likeliest_language(words, "de", dict.fromkeys(words, 1e-3)) == "de"


def test_known_words_load_no_pack():
    program = (
        "from rarevec.model import starter, word_languages\n"
        "assert word_languages.likeliest_language(['the', 'sea otters'], 'en') == 'en'\n"
        "assert not starter.load_word_table.cache_info().currsize"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
