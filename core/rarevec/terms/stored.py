"""A corpus's terms, which are found once and then kept in the cache."""

import hashlib
from functools import partial

from rarevec.contexts.findings import Findings, FindingsEntry
from rarevec.contexts.indexed import IndexedCorpus, indexed_prose
from rarevec.corpus.encoded import FORMAT_VERSION as CORPUS_VERSION
from rarevec.corpus.encoded import Corpus, token_id, written_text
from rarevec.files.cache import fingerprint
from rarevec.model.language_pack import language_pack
from rarevec.model.model import Model
from rarevec.monitor import Monitor, part
from rarevec.search.glossary import Glossary
from rarevec.terms.abbreviations import OtherName
from rarevec.terms.finding import TermFinder
from rarevec.terms.reference import general_vectors
from rarevec.terms.term import Term, TermKind, Terms
from rarevec.text.language import language_section

TERMS_VERSION = 2
"""Raise it when other terms are found, or they are stored differently."""


def terms_of(
    corpus: Corpus, base: Model | None, monitor: Monitor, min_count: int | None = None
) -> Terms:
    """Load the terms, or find and store them.

    `base` stands for general language, unless the language has a starter or the base was trained
    on this text.
    """
    with part(monitor) as whole:
        text = indexed_prose(corpus, part(whole, 0.2))
        general, finding = general_vectors(text, base), part(whole, 0.8)
        entry = _entry(text, general, min_count)
        find = partial(_find, text, general, min_count, entry.depends_on, finding)
        return entry.load_or_make(find, finding)


def stored_terms(text: IndexedCorpus, base: Model | None, monitor: Monitor) -> Terms | None:
    """What `terms_of` has stored for the usual least count, if anything."""
    return _entry(text, general_vectors(text, base), None).load(monitor)


def _entry(
    corpus: IndexedCorpus, general: Model | None, min_count: int | None
) -> FindingsEntry[Terms]:
    pack = language_pack(corpus.files.language)
    depends_on = (
        (TERMS_VERSION, CORPUS_VERSION),
        (pack.rules.code, language_section(pack.rules.code)),
        None if general is None else general.vectors_fingerprint,
        Glossary().fingerprint if pack.has_glossary else None,
        min_count,
    )
    return FindingsEntry("terms", corpus, depends_on, partial(_open, corpus))


def _find(
    prepared: IndexedCorpus,
    general: Model | None,
    min_count: int | None,
    depends_on: tuple[object, ...],
    monitor: Monitor,
) -> Findings:
    found = TermFinder(prepared, general, monitor).find(min_count)
    text_hash = hashlib.sha256()
    for block in written_text(prepared).blocks("Keeping the terms", monitor):
        text_hash.update(block.encode())
    in_capitals = slice(len(prepared.words), None)
    records = {
        "fingerprint": fingerprint(text_hash.hexdigest(), prepared.digest, *depends_on),
        "cased_ids": [token_id(prepared, word) for word in found.corpus.words[in_capitals]],
        "ranked": [
            (t.text, t.kind, t.score, t.forms, t.other_names, t.distinct_uses) for t in found.ranked
        ],
        "abbreviations": found.abbreviations,
        "aliases": found.aliases,
        "spellings": found.spellings,
        "junk": sorted(found.junk),
    }
    return Findings({}, records)


def _open(corpus: IndexedCorpus, findings: Findings) -> Terms:
    records = findings.records
    cased = corpus.with_capitals_apart(records["cased_ids"])
    return Terms(
        corpus=cased,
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
