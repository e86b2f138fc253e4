"""The other names that a text gives: which to believe, and what they add to its terms."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from rarevec.contexts.concordance import count_phrases
from rarevec.contexts.use_list import UseList
from rarevec.corpus.encoded import Corpus, token_id, written_text
from rarevec.model.language_pack import language_pack
from rarevec.monitor import Monitor
from rarevec.terms.abbreviations import OtherName, find_abbreviations
from rarevec.terms.aliases import AliasFinder, Cue, find_cues
from rarevec.terms.forms import TermForms
from rarevec.terms.ranking import IS_DEFINED, doubt
from rarevec.terms.term import Term, TermKind, plain_kind
from rarevec.terms.words import DescribedWords
from rarevec.vectors.arrays import Floats

_COMMON = 2e-5
"""Share of general text. So common a word is an alias only of a name that is `_ALIKE` it."""
_FAMILIAR = 2e-6
"""Share of general text. A word above it is no alias of a name whose known words are unlike it."""
_ALIKE = 0.5
"""A cosine."""


def scan_text(corpus: Corpus, monitor: Monitor) -> tuple[list[OtherName], list[Cue]]:
    """Each definition of an abbreviation, and each cue of an alias."""
    pack, abbreviations, cues = language_pack(corpus.files.language), list[OtherName](), list[Cue]()
    for block in written_text(corpus).blocks("Finding abbreviations", monitor):
        abbreviations += find_abbreviations(block, pack)
        cues += find_cues(block, pack.term_rules)
    return abbreviations, cues


def find_aliases(cues: Sequence[Cue], words: DescribedWords, monitor: Monitor) -> list[OtherName]:
    def classes_of(written: str) -> Floats | None:
        at = token_id(words.corpus, written)
        return words.classes[at] if at is not None and words.facts.is_content[at] else None

    finder = AliasFinder(words.pack.rules, classes_of)
    found = (alias for cue in monitor.track(cues, "Finding aliases") for alias in finder.find(cue))
    return distinct_names(filter(partial(_is_specific, words), found), words)


def _is_specific(words: DescribedWords, alias: OtherName) -> bool:
    """In "the condition, also known as…", a common word only points back to the name."""
    general = words.general
    for word, other in (alias[:2], alias[1::-1]):
        at = token_id(words.corpus, word)
        if at is None or not (word.islower() or general.is_ordinary[at]):
            continue
        share = general.shares[at]
        names = [other] if share >= _COMMON else other.split()
        cosines = [cosine for name in names if (cosine := general.cosine(word, name)) is not None]
        if share >= _FAMILIAR and max(cosines, default=share < _COMMON) < _ALIKE:
            return False
    return True


def distinct_names(names: Iterable[OtherName], words: DescribedWords) -> list[OtherName]:
    """One for each pair of terms, in its most used spelling. The most often given lead."""

    def key(written: str) -> str:
        ids = (token_id(words.corpus, token) for token in words.pack.rules.tokenize(written))
        return words.key(at for at in ids if at is not None)

    alike: defaultdict[frozenset[str], list[OtherName]] = defaultdict(list)
    for name in sorted(set(names), reverse=True):
        alike[frozenset(map(key, name[:2]))].append(name)
    groups = sorted((group for keys, group in alike.items() if len(keys) == 2), key=len)[::-1]
    usual = (Counter(name[:2] for name in group).most_common(1)[0][0] for group in groups)
    return [
        next(name for name in group if name[:2] == pair)
        for group, pair in zip(groups, usual, strict=True)
    ]


def with_names(
    terms: Iterable[Term],
    abbreviations: Sequence[OtherName],
    aliases: Sequence[OtherName],
    words: DescribedWords,
    forms: TermForms,
    monitor: Monitor,
) -> list[Term]:
    """Whatever the text gives another name is a term, however long it is."""
    corpus, normalise = words.corpus, words.pack.rules.normalise
    in_capitals = corpus.in_capitals
    by_text = {term.text: term for term in terms}

    def as_tokens(written: str) -> str:
        return " ".join(
            word if word in in_capitals else normalise(word) for word in written.split()
        )

    has_case = words.pack.capitalises_nouns
    heads = {
        as_tokens(form) if has_case else form: term.text
        for term in by_text.values()
        for form in term.forms
    }

    def as_term(written: str) -> str:
        text = as_tokens(written)
        return heads.setdefault(text, " ".join(written.split()) if has_case else text)

    others: defaultdict[str, list[str]] = defaultdict(list)
    for first, second, _ in [*abbreviations, *aliases]:
        others[as_term(first)].append(second)
        others[as_term(second)].append(first)
    written = {as_term(name): name for pair in (*aliases, *abbreviations) for name in pair[:2]}
    new = [text for text in others if text not in by_text]
    for text, counts in zip(new, count_phrases(corpus, new, monitor), strict=True):
        # A name such as "land- and seascape" has a pause that its letters do not show.
        uses = counts.uses or len(UseList.of_forms(corpus, [text], monitor)) or 1
        distinct = max(counts.distinct_uses, 1)
        forms.distinct_uses[text] = distinct
        kind, headword = plain_kind(text), " ".join(written[text].split())
        by_text[text] = Term(text, kind, -IS_DEFINED, {text: uses}, (), distinct, headword)
    shorts = {as_term(name.first) for name in abbreviations}
    for short, long in ((as_term(name.first), as_term(name.second)) for name in abbreviations):
        # A text that uses the abbreviation is no less about what it stands for.
        if by_text[long].score < by_text[short].score:
            by_text[long] = replace(
                by_text[long], score=(by_text[long].score + by_text[short].score) / 2
            )
    for text, names in others.items():
        term = by_text[text]
        by_text[text] = replace(
            term,
            kind=TermKind.ABBREVIATION if text in shorts else term.kind,
            score=term.score + IS_DEFINED * doubt(float(forms.count_distinct(term))),
            other_names=tuple(dict.fromkeys(names)),
        )
    return list(by_text.values())
