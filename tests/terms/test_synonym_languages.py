"""Synonyms and rules from queries, in languages whose pack knows their words."""

from rarevec import GroupStatus, ReadOptions, Reason, find_synonyms


def groups_of(write, language, sentences, queries=()):
    lines = [f"{sentence} {number}." for number in range(12) for sentence in sentences]
    corpus = write("text.txt", "\n".join(lines))
    return find_synonyms(corpus, queries=queries, options=ReadOptions(language=language))


def test_a_slip_is_told_from_a_word_of_the_language(write):
    sentences = ["Le calque porte le nom", "Mais un poisson nage dans le bassin"]
    listed = groups_of(write, "fr", sentences, ["calqe", "boisson", "maïs"])
    rules = [found.group.terms for found in listed if found.group.reason == Reason.QUERY]
    assert rules == [("calqe", "calque")]


def test_an_abbreviation_that_is_a_capitalised_noun_is_held_back(write):
    sentences = [
        "Das Hessische Amt für Umwelt und Soziales (HAUS) prüft den Fall",
        "Er sendet das Portable Document Format (PDF) an die Stelle",
    ]
    listed = {found.group.terms[0]: found for found in groups_of(write, "de", sentences)}
    assert listed["HAUS"].status == GroupStatus.HELD_BACK
    assert (listed["HAUS"].group.ordinary_word, listed["PDF"].group.ordinary_word) == ("HAUS", "")
    assert "Amt für Umwelt" in listed["HAUS"].group.terms[1]
