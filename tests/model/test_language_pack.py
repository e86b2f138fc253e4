"""A language has what its section of `languages.toml` gives it, and nothing else."""

import pickle

import pytest

from rarevec import SettingError, Vectors, load_starter
from rarevec.model import language_pack as packs
from rarevec.model.language_pack import WordClass, language_pack
from rarevec.model.model import Model


def test_english_has_a_starter_with_the_classes_of_its_words():
    pack, starter = language_pack("en-GB"), load_starter()
    assert (pack.starter(), pack.has_glossary, pack.has_wordnet) == (starter, True, True)
    assert pack.word_classes[starter.find("quickly")].argmax() == WordClass.ADVERB
    assert pack.class_by_ending("zorvexical") == WordClass.ADJECTIVE
    assert pack.is_starter(pickle.loads(pickle.dumps(starter)))
    assert not pack.is_starter(Model(Vectors(["otter"], [[1, 0]]), "en"))


@pytest.mark.parametrize("code", ["ru", "sw"])
def test_another_language_has_only_its_rules(code):
    pack = language_pack(code)
    assert pack.rules.code == code
    assert not any([pack.has_starter, pack.has_glossary, pack.has_wordnet, pack.word_classes])
    with pytest.raises(SettingError, match="no starter model for"):
        pack.starter()


def test_a_pack_is_added_by_data_alone(monkeypatch):
    section = {"packed": True, "endings": {"adjective": "lich ig"}, "links": "von"}
    monkeypatch.setattr(packs, "language_section", lambda code: section)
    pack = language_pack.__wrapped__("de")
    assert (pack.starter(), pack.term_rules.links) == (load_starter("de"), {"von"})
    assert pack.class_by_ending("freundlich") == WordClass.ADJECTIVE
