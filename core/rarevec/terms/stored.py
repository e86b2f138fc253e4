"""A corpus's terms, which are found once and then kept in the cache."""

import hashlib
from functools import partial

from rarevec.corpus.cased import with_capitals_apart
from rarevec.corpus.encoded import FORMAT_VERSION as CORPUS_VERSION
from rarevec.corpus.encoded import Corpus, token_id, written_text
from rarevec.corpus.findings import Findings, FindingsEntry
from rarevec.corpus.languages import in_one_language, without_other_languages
from rarevec.corpus.repeats import Recounted
from rarevec.corpus.wrapping import unwrapped, with_lines_joined
from rarevec.files.cache import fingerprint
from rarevec.model.language_pack import language_pack
from rarevec.model.model import Model
from rarevec.monitor import Monitor
from rarevec.search.glossary import Glossary
from rarevec.terms.abbreviations import OtherName
from rarevec.terms.finding import TermFinder
from rarevec.terms.reference import general_vectors
from rarevec.terms.term import Term, TermKind, Terms
from rarevec.text.language import language_section

TERMS_VERSION = 1
"""Raise it when other terms are found, or they are stored differently."""


def terms_of(
    corpus: Corpus, base: Model | None, monitor: Monitor, min_count: int | None = None
) -> Terms:
    """Load the terms, or find and store them.

    `base` stands for general language, unless the language has a starter or the base was trained
    on this text.
    """
    general = general_vectors(corpus, base)
    entry = _entry(corpus, general, min_count, monitor)
    find = partial(_find, corpus, general, min_count, entry.depends_on, monitor)
    return entry.load_or_make(find, monitor)


def stored_terms(corpus: Corpus, base: Model | None, monitor: Monitor) -> Terms | None:
    """What `terms_of` has stored for the usual least count, if anything."""
    return _entry(corpus, general_vectors(corpus, base), None, monitor).load(monitor)


def _entry(
    corpus: Corpus, general: Model | None, min_count: int | None, monitor: Monitor
) -> FindingsEntry[Terms]:
    pack = language_pack(corpus.files.language)
    depends_on = (
        (TERMS_VERSION, CORPUS_VERSION),
        (pack.rules.code, language_section(pack.rules.code)),
        None if general is None else general.vectors_fingerprint,
        Glossary().fingerprint if pack.has_glossary else None,
        min_count,
    )
    return FindingsEntry("terms", corpus, depends_on, partial(_open, corpus, monitor))


def _find(
    corpus: Corpus,
    general: Model | None,
    min_count: int | None,
    depends_on: tuple[object, ...],
    monitor: Monitor,
) -> Findings:
    own_text = in_one_language(corpus, monitor)
    prepared = unwrapped(own_text, monitor)
    found = TermFinder(prepared, general, monitor).find(min_count)
    text_hash = hashlib.sha256()
    for block in written_text(prepared).blocks("Keeping the terms", monitor):
        text_hash.update(block.encode())
    in_capitals = slice(len(prepared.words), None)
    records = {
        "fingerprint": fingerprint(text_hash.hexdigest(), prepared.digest, *depends_on),
        "is_mixed": own_text is not corpus,
        "is_wrapped": prepared is not own_text,
        "cased_ids": [token_id(prepared, word) for word in found.corpus.words[in_capitals]],
        "ranked": [
            (t.text, t.kind, t.score, t.forms, t.other_names, t.distinct_uses) for t in found.ranked
        ],
        "abbreviations": found.abbreviations,
        "aliases": found.aliases,
        "spellings": found.spellings,
        "junk": sorted(found.junk),
    }
    arrays = {"cased_uses": found.corpus.counts[in_capitals], "distinct": found.distinct.counts}
    return Findings(arrays, records)


def _open(corpus: Corpus, monitor: Monitor, findings: Findings) -> Terms:
    arrays, records = findings
    if records["is_mixed"]:
        corpus = without_other_languages(corpus, monitor)
    if records["is_wrapped"]:
        corpus = with_lines_joined(corpus, monitor)
    cased = with_capitals_apart(corpus, records["cased_ids"], arrays["cased_uses"])
    return Terms(
        corpus=cased,
        distinct=Recounted.over(cased, counts=arrays["distinct"]),
        ranked=[
            Term(text, TermKind(kind), score, forms, tuple(other_names), distinct_uses)
            for text, kind, score, forms, other_names, distinct_uses in records["ranked"]
        ],
        abbreviations=list(map(OtherName._make, records["abbreviations"])),
        aliases=list(map(OtherName._make, records["aliases"])),
        spellings=list(map(tuple, records["spellings"])),
        in_capitals=frozenset(cased.words[len(corpus.words) :]),
        junk=frozenset(records["junk"]),
        fingerprint=records["fingerprint"],
    )
