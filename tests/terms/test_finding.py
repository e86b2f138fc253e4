import random
import re
from collections import Counter

import pytest

from rarevec import Monitor, ReadOptions, load_starter, read_corpus
from rarevec.contexts.concordance import count_phrases, quote_uses
from rarevec.model.language_pack import WordClass, language_pack
from rarevec.terms import candidates, stored
from rarevec.terms.junk import is_code
from tests.terms.texts import MARSH


@pytest.fixture
def terms_of(write):
    def terms_of(text, language="en", min_count=None):
        corpus = read_corpus(write("text.txt", text), options=ReadOptions(language=language))
        return stored.terms_of(corpus, None, Monitor(), min_count)

    return terms_of


def test_a_phrase_is_counted_with_its_variants_but_not_across_punctuation(terms_of):
    term = terms_of(MARSH).by_form["salt marshes"]
    assert (term.text, term.kind) == ("salt marsh", "phrase")
    assert term.forms == {"salt marsh": 3, "salt marshes": 1, "saltmarsh": 1}


def test_the_subject_ranks_above_commoner_words(terms_of):
    chatter = "People often want a good result. The result is a good thing for people.\n" * 9
    ranked = [term.text for term in terms_of(MARSH + chatter).ranked]
    assert {"salt marsh", "tidal creek", "cordgrass"} <= set(ranked[:15])
    assert not {"result", "good result", "thing"} & set(ranked[:30])


def test_kinds_and_other_names(terms_of):
    found = terms_of(MARSH).by_form
    assert found["estuary research council"].kind == "name"
    assert (found["soc"].kind, found["soc"].other_names) == (
        "abbreviation",
        ("soil organic carbon",),
    )
    assert found["glasswort"].other_names == ("marsh samphire",)


def test_capitals_make_another_word_only_where_the_text_has_both(terms_of):
    terms = terms_of(MARSH + "NOTES ON THE MARSH\n" * 5)
    assert terms.in_capitals == {"MAT"}
    assert (terms.corpus.count("MAT"), terms.corpus.count("mat")) == (2, 2)
    assert [use.word for use in quote_uses(terms.corpus, ["MAT"], Monitor())] == ["MAT", "MAT"]
    needing = {t.text for t in terms.needing_vectors(load_starter().space(Monitor()))}
    assert "MAT" in needing
    assert not {"mat", "sediment"} & needing
    assert not terms_of("The central air pump (CAP) failed, and the CAP was replaced.").in_capitals


@pytest.mark.parametrize(
    ("text", "same", "different"),
    [
        ("The colour is a color. The tour is a tor.", ("colour", "color"), ("tour", "tor")),
        ("The larvae of a larva. The news of the new.", ("larvae", "larva"), ("news", "new")),
        ("An e-zorb or an ezorb. A zorb_a or a zorba.", ("e-zorb", "ezorb"), ("zorb_a", "zorba")),
    ],
)
def test_look_alikes_are_not_variants(terms_of, monkeypatch, text, same, different):
    monkeypatch.setattr("rarevec.terms.finding._LEAST_SCORE", -99)
    found = terms_of(text).by_form
    assert found[same[0]] is found[same[1]]
    assert found[different[0]] is not found[different[1]]


def test_words_that_only_join_to_the_same_letters_are_not_variants(terms_of):
    found = terms_of("The managed marsh of a man. The managed reeds and men aged 40. " * 2).by_form
    assert found["managed marsh"].uses == 2
    assert all(term.text != "managed" or not term.variants for term in found.values())
    assert "men aged" not in found or found["men aged"].text == "men aged"


def test_hashes_and_lost_spaces_are_junk(terms_of):
    cores = "".join(f"Core {number} holds the sediment.\n" for number in range(30))
    terms = terms_of(MARSH + cores + "It lies in thesediment near the creekbank.")
    assert {"3f9a7c2e41b8", "thesediment"} <= terms.junk
    assert "creekbank" not in terms.junk
    assert not [form for form in terms.by_form if "3f9a" in form or "thesed" in form]


def test_codes_are_told_from_words_with_digits():
    chance = random.Random(0)
    hashes = [f"{chance.getrandbits(64):016x}" for _ in range(300)] + ["0x7fff", "v2.1-9-g3bee7fb"]
    assert all(map(is_code, hashes))
    assert not any(map(is_code, ["sha256", "il-6", "brca1", "x86_64", "h5n1", "defaced", "cd4"]))


def test_possessives_elisions_and_links_are_spelled_as_in_the_text(terms_of):
    english = terms_of("Ohm's law holds. We use Ohm's law and the angle of incidence.\n" * 2)
    assert english.by_form["ohm's law"].uses == 4
    assert "angle of incidence" in english.by_form
    french = terms_of("Le niveau d'eau monte. Les niveaux d’eau et le bassin de rétention.", "fr")
    assert french.by_form["niveau d'eau"].forms == {"niveau d'eau": 1, "niveaux d'eau": 1}
    assert "bassin de rétention" in french.by_form


@pytest.mark.parametrize("text", ["the of and", "1 2 3", "otter", "😀", "a (B) (c"])
def test_a_text_with_next_to_nothing_has_at_most_its_words(terms_of, text):
    assert all(term.text in text for term in terms_of(text).ranked)


def test_chinese_phrases_have_no_spaces(terms_of):
    found = terms_of("我们研究盐沼生态系统。盐沼生态系统是重要的。", "zh").by_form
    assert found["盐沼生态系统"].uses == 2


@pytest.mark.parametrize("block", [500, 7])
def test_counts_agree_with_a_plain_search(terms_of, monkeypatch, block):
    chance, words = random.Random(1), ["reed", "Heron", "creek", "mudflat", "the", "of"]
    gaps = [" "] * 12 + [", ", ". ", "\n", " (", ") ", " — ", "/", "” ", "; "]
    text = "".join(chance.choice(words) + chance.choice(gaps) for _ in range(3000))
    expected = Counter(
        " ".join(run[start:stop])
        for run in map(str.split, re.split(r"[^\w ]", text.lower()))
        for start in range(len(run))
        for stop in range(start + 1, len(run) + 1)
    )
    monkeypatch.setattr(candidates, "_BLOCK", block)
    terms = terms_of(text)
    found = {form: uses for term in terms.ranked for form, uses in term.forms.items()}
    assert len(found) > 40
    assert found == {form: expected[form] for form in found}
    counts = count_phrases(terms.corpus, list(found), Monitor())
    assert [count.uses for count in counts] == list(found.values())
    quoted = quote_uses(terms.corpus, ["reed creek"], Monitor())
    assert [use.word.lower() for use in quoted] == ["reed creek"] * expected["reed creek"]


def test_the_parts_of_speech_are_those_of_the_starter():
    starter, classes = load_starter(), language_pack("en").word_classes
    assert len(classes) == len(starter)
    words = ["otter", "damp", "explain", "explained", "quickly"]
    assert [classes[starter.find(word)].argmax() for word in words] == list(WordClass)
