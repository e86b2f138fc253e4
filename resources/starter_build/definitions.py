"""Reading definitions out of the dictionaries and the leads of articles."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

import regex

from rarevec import Monitor
from rarevec.corpus.files import CorpusFiles
from rarevec.search.glossary import MEDICAL, WIKIPEDIA, WIKTIONARY, WORDNET, headword_key
from rarevec.text.words import split_sentences

_MOST_WORDS, _NAMES_ENCODED = 40, 3
_MOST_SENSES = {MEDICAL: 2, WIKTIONARY: 3, WORDNET: 8, WIKIPEDIA: 2}
_LABELS = regex.compile(r"\(([^()]*)\) *")
_OUT_OF_USE = regex.compile(r"obsolete|archaic|rare|dated|dialect")
_GRAMMAR = regex.compile(
    r"transitive|countable|obsolete|archaic|rare|dated|dialect|chiefly|spelling|figurativ|extension"
    r"|informal|historical|now|often|usually|plural|\b(?:US|UK)\b|Brit"
)
_FORM_OF = regex.compile(
    r"(?!(?:an?|the|any) ).{0,70}?\b(?:plural|participle|tense|past|gerund|form|spelling"
    r"|misspelling|synonym|abbreviation|initialism|acronym|clipping|contraction|short) (?:of|for) "
    r"(?P<target>[^:.;(,]+)",
    regex.IGNORECASE,
)
_BRACKETS = regex.compile(r" *\((?:[^()]|(?R))*\)")
_COPULA = regex.compile(r" (?:is|was|are|were|refers to|means) ")
_OTHER_NAMES = regex.compile(
    r"\b(?:(?:also|commonly|formerly|better|sometimes|often) (?:known as|called|referred to as)"
    r"|abbreviated(?: as)?|(?:brand|trade) names?|marketed as|sold as|also|or):? ([^()]+)"
)
_ABBREVIATION = regex.compile(r"\((\p{Lu}[\p{L}\d-]{0,6}\p{Lu}s?)[),;]")
_NO_DEFINITION = regex.compile(r"\b(?:may|can|could) (?:also )?(?:refer to|mean)\b|^Lists? of ")
_CATALOGUING = regex.compile(r"\d\d-\d\d|\bRN\b|\bstructure\b(?! of)|descriptor|\b(?i:medicus)\b")
_KNOWN_AS = "Also known as: "


class Definition(NamedTuple):
    origin: str
    names: tuple[str, ...]
    text: str
    form_of: str = ""
    """The word of which it is only another form or name."""
    is_minor: bool = False
    """A meaning that is out of use, or an article whose title needs a qualifier."""

    @property
    def as_sentence(self) -> str:
        return f"{', '.join(self.names[:_NAMES_ENCODED])}: {self.text}"


def read_definitions(corpora: Path, monitor: Monitor) -> dict[str, list[Definition]]:
    """By `headword_key`, in the order of the sources."""
    readers: dict[str, Callable[[str, str], Iterator[Definition]]] = {
        "medical": _from_medical,
        "wiktionary": _from_wiktionary,
        "english-wordnet": _from_wordnet,
        "enwiki-leads": _from_lead,
    }
    found: defaultdict[str, list[Definition]] = defaultdict(list)
    for name, read in readers.items():
        for _, document in CorpusFiles.find(corpora / f"{name}.jsonl.xz").documents(name, monitor):
            for definition in read(document.title, document.text):
                for key in filter(None, dict.fromkeys(map(headword_key, definition.names))):
                    found[key].append(definition)
    return {key: list(dict.fromkeys(each)) for key, each in found.items()}


def main_senses(definitions: Sequence[Definition]) -> list[Definition]:
    """The first few of each source. Minor ones count only if there is nothing else."""
    major = [each for each in definitions if not each.is_minor] or definitions
    by_origin = groupby(major, lambda each: each.origin)
    return [each for origin, some in by_origin for each in islice(some, _MOST_SENSES[origin])]


def _from_wiktionary(title: str, text: str) -> Iterator[Definition]:
    for line in text.splitlines():
        labels = match[1] if (match := _LABELS.match(line)) else ""
        sense, is_minor = line[match.end() if match else 0 :], bool(_OUT_OF_USE.search(labels))
        if form := _FORM_OF.match(sense):
            yield Definition(WIKTIONARY, (title,), "", form["target"].strip(), is_minor)
        elif sense:
            fields = [each for each in labels.split(", ") if each and not _GRAMMAR.search(each)]
            sense = f"{_shortened(sense)} ({', '.join(fields)})" if fields else _shortened(sense)
            yield Definition(WIKTIONARY, (title,), sense, is_minor=is_minor)


def _from_wordnet(title: str, text: str) -> Iterator[Definition]:
    yield Definition(WORDNET, tuple(title.split(", ")), _shortened(text.partition("\n")[0]))


def _from_medical(title: str, text: str) -> Iterator[Definition]:
    body, _, known_as = text.partition(_KNOWN_AS)
    body = regex.sub(r"^(?:Summary :|Key Points -) ", "", body)
    sentences = [each for each in split_sentences(body) if not each.endswith("?")]
    clauses = " ".join(sentences[:2]).split("; ")
    if definition := "; ".join(each for each in clauses if not _CATALOGUING.search(each)):
        names = filter(None, known_as.strip().removesuffix(".").split("; "))
        yield Definition(MEDICAL, (title, *names), _shortened(definition))


def _from_lead(title: str, text: str) -> Iterator[Definition]:
    """What follows "is" or "was", under the title and the other names that come before that."""
    if _NO_DEFINITION.search(title) or _NO_DEFINITION.search(text[:150]):
        return
    name, copula = _BRACKETS.sub("", title), _COPULA.search(text)
    subject, rest = (text[: copula.start()], text[copula.end() :]) if copula else ("", text)
    sentences = split_sentences(_BRACKETS.sub("", rest))
    if not (definition := " ".join(sentences[: 1 if sentences and len(sentences[0]) > 60 else 2])):
        return
    lists = (
        regex.split(r"[,;] (?:or |and )?| or | and ", x) for x in _OTHER_NAMES.findall(subject)
    )
    others = [each.strip(' ",.').removeprefix("simply ") for names in lists for each in names]
    others = [each for each in others if 0 < len(each.split()) <= 4]
    others += _ABBREVIATION.findall(subject)
    yield Definition(WIKIPEDIA, (name,), _shortened(definition), is_minor=name != title)
    if ", " in name:  # A place, with its county or its state.
        others.append(name.partition(", ")[0])
    for other in others:
        if headword_key(other) != headword_key(name):
            yield Definition(
                WIKIPEDIA, (other,), f"{name}: {_shortened(definition)}", is_minor=True
            )


def _shortened(text: str) -> str:
    return " ".join(text.split()[:_MOST_WORDS])
