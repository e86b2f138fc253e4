"""A corpus's terms, which are found once and then kept in the cache."""

from functools import partial

import msgspec
import numpy as np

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
from rarevec.terms.term import Terms
from rarevec.text.language import language_section

TERMS_VERSION = 2
"""Raise it when other terms are found, or they are stored differently."""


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
            found = find_ranked_terms(text, general, min_count, finding, workers)
            return Findings({"terms": np.frombuffer(msgspec.msgpack.encode(found), np.uint8)}, {})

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


def _open(corpus: IndexedCorpus, findings: Findings) -> Terms:
    found = msgspec.msgpack.decode(findings.arrays["terms"].data, type=FoundTerms)
    cased = corpus.with_capitals_apart(found.cased_ids)
    return Terms(
        corpus=cased,
        ranked=found.ranked,
        abbreviations=found.abbreviations,
        aliases=found.aliases,
        spellings=found.spellings,
        in_capitals=frozenset(cased.words[len(corpus.words) :]),
        junk=found.junk,
    )
