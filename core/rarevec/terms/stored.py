"""A corpus's terms, which are found once and then kept in the cache."""

from functools import partial

import numpy as np
from msgspec import msgpack

from rarevec.contexts.findings import Findings, FindingsEntry
from rarevec.contexts.indexed import IndexedCorpus, indexed_prose
from rarevec.corpus.encoded import FORMAT_VERSION as CORPUS_VERSION
from rarevec.corpus.encoded import Corpus
from rarevec.model.language_pack import language_pack
from rarevec.model.model import Model
from rarevec.monitor import Monitor, part
from rarevec.runtime.executor import THIS_PROCESS, Workers
from rarevec.search.glossary import Glossary
from rarevec.terms.finding import FoundTerms, find_ranked_terms
from rarevec.terms.reference import general_vectors
from rarevec.terms.term import Term, Terms
from rarevec.text.language import language_section

TERMS_VERSION = 8
"""Raise it when other terms are found, or they are stored differently."""
_TERMS_PER_CHUNK = 5000


def terms_of(
    corpus: Corpus,
    base: Model | None,
    monitor: Monitor,
    min_count: int | None = None,
    *,
    workers: Workers = THIS_PROCESS,
) -> Terms:
    """Load the terms, or find and store them.

    `base` stands for general language, unless the language has a starter or the base was trained
    on this text.
    """
    with part(monitor) as whole:
        reading = 0 if isinstance(corpus, IndexedCorpus) else 0.2
        text = indexed_prose(corpus, part(whole, reading))
        general, finding = general_vectors(text, base), part(whole, 1 - reading)

        def find() -> Findings:
            return _pack(find_ranked_terms(text, general, min_count, finding, workers))

        return _entry(text, general, min_count).load_or_make(find, finding)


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


def _pack(found: FoundTerms) -> Findings:
    """The terms are in chunks, since decoding them all in one call would stall a window."""
    starts = range(0, len(found.ranked), _TERMS_PER_CHUNK)
    chunks = [msgpack.encode(found.ranked[start : start + _TERMS_PER_CHUNK]) for start in starts]
    packed = msgpack.encode((found._replace(ranked=[]), chunks))
    return Findings({"terms": np.frombuffer(packed, np.uint8)}, {})


def _open(corpus: IndexedCorpus, findings: Findings) -> Terms:
    found, chunks = msgpack.decode(
        findings.arrays["terms"].data, type=tuple[FoundTerms, list[bytes]]
    )
    cased = corpus.with_capitals_apart(found.cased_ids)
    return Terms(
        corpus=cased,
        ranked=[term for chunk in chunks for term in msgpack.decode(chunk, type=list[Term])],
        abbreviations=found.abbreviations,
        aliases=found.aliases,
        spellings=found.spellings,
        in_capitals=cased.in_capitals,
        junk=found.junk,
        true_case=found.true_case,
        defining=found.defining,
    )
