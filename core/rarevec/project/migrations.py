"""Turning the records of project formats 1 and 2 into today's. It works on their plain JSON."""

import json
import sqlite3
import zlib
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from operator import itemgetter
from pathlib import PureWindowsPath
from typing import Any, TypeAlias

from rarevec.files.cache import fingerprint
from rarevec.lexicons.wordnet import find_wordnet
from rarevec.model.starter import EARLIER_STARTERS
from rarevec.project.parts import Parts, evidence_key
from rarevec.project.records import decode_floats, encode
from rarevec.project.word_list import word_digest
from rarevec.search.choosing import names_a_service
from rarevec.search.source import Hit

Json: TypeAlias = Any

AS_SAVED = "as saved"
"""In place of a fingerprint: that of the saved setup, which is known once its base is loaded."""

_SETTINGS = {
    "method": "fused", "refine": True, "hits": 100, "related_words": 5, "epochs": 50, "step": 0.1,
    "language": "en", "stop_words": None, "noise_words": None,
}  # fmt: skip
_BENCHMARKS: Json = {
    "sets": [], "rivals": [], "bundled": None, "hidden_words": False, "base_alone": True,
    "methods": ["fine", "fused"], "report": {}, "scored_with": "", "experiments": [],
}  # fmt: skip
_KINDS = {
    "glossary": "built in", "wordnet": "built in", "online": "service", "vectors": "file",
    "pairs": "file", "lexicon": "file",
}  # fmt: skip
_GLOSSARY_ORIGINS = (
    "Wiktionary", "WordNet", "Medical reference", "Wikipedia", "Contexts in reference works"
)  # fmt: skip
_HIT_FIELDS = itemgetter("title", "snippet", "source", "location")
_UNCHOSEN_LIMIT = 1000
"""Every project that was made without the window listed only so many words."""

# The fingerprints of what format 2's release shipped.
_STARTER_2 = {"cd5714440afc3cfe2359a3c7": "a771997b9125affd4ee5630c"}
_FIT_2 = "fef55ab4697efe79d8289875"
_GLOSSARY_2 = "547b8a25ce44f605cd5dceec"
_PROVIDERS_2 = {"hits": 2, "keywords": 1, "ngrams": 2, "relatives": 1, "parts": 2, "typos": 1}


def upgrade(old: Parts, version: int) -> Parts:
    """A copy in memory, in today's format. The file stays as it is."""
    parts = replace(old, database=sqlite3.connect(":memory:"))
    old.database.backup(parts.database)
    if version == 1:
        _from_1(parts)
    _from_2(parts)
    return parts


def _from_1(parts: Parts) -> None:
    head = parts.get("head")
    old, contents = (
        head["settings"],
        {ref["path"]: ref["fingerprint"] for ref in head["references"]},
    )
    inference, benchmarks = old["inference"], old["benchmarks"]
    chosen, has_wordnet = inference.get("sources", {}), inference.get("wordnet", True)

    def file(kind: str, stored: Json, **more: Json) -> Json:
        path, is_used = stored["path"], stored.get("chosen", True)
        own = {"path": path, "options": stored.get("options"), "content": contents[path]}
        return {"kind": kind, "name": PureWindowsPath(path).name, "is_used": is_used} | own | more

    def corpus(stored: Json) -> Json:
        kind, is_used = (
            "index" if stored.get("is_index") else "corpus",
            stored.get("for_search", True),
        )
        roles = {"for_training": stored.get("for_training", True), "lists_words": True}
        return file(kind, stored, name=stored["name"], is_used=is_used, **roles)

    def reference_work(stored: Json) -> Json:
        kind = "dictionary" if stored.get("can_be_lexicon") else "zim"
        kind, options = (
            "lexicon" if stored["is_used"] is None else kind,
            {"encoding": stored.get("encoding")},
        )
        return file(kind, stored, is_used=bool(stored["is_used"]), options=options)

    lexicons = [reference_work(work) for work in chosen.get("files", ()) if work.get("is_lexicon")]
    if chosen.get("lexicon", "automatic") != "automatic":
        lexicons.append({"kind": "lexicon", "name": chosen["lexicon"]})
    has_glossary = has_wordnet and head["starter"] in EARLIER_STARTERS
    sources = [
        *map(corpus, old["corpora"]),
        {"kind": "glossary", "name": "glossary", "is_default": True, "is_used": has_glossary},
        {"kind": "wordnet", "name": "wordnet", "is_default": True, "is_used": has_wordnet},
        *map(reference_work, chosen.get("files", ())),
        *({"kind": "online", "is_used": False} | service for service in chosen.get("online", ())),
    ]
    head |= {
        "base": old["base"] and file("vectors", old["base"]),
        "vectors_fingerprint": head["starter"],
        "sources": sources,
        "lexicon": next(iter(lexicons), None),
        "most_suggested": old["most_suggested"] and max(old["most_suggested"], 0),
        "min_count": 1,
        "training": old["training"],
        "origin": head["origin"] and {"path": head["origin"], "revision": ""},
    }
    parts.put("head", head)
    parts.put("settings", _SETTINGS | inference.get("settings", {}) | {"language": old["language"]})
    ticks = _BENCHMARKS | benchmarks.get("choices", {}) | benchmarks
    files = {name: [file("pairs", stored) for stored in ticks[name]] for name in ("sets", "rivals")}
    parts.put("benchmarks", ticks | files)
    for key in parts.keys("work"):
        work = parts.get("work", key)
        is_fitted = (work.get("inference") or {}).get("confidence")  # Its fit is not today's.
        provenance = {"fingerprint": AS_SAVED if work.get("up_to_date") and not is_fitted else ""}
        parts.put("work", work | {"provenance": provenance}, key)


def _from_2(parts: Parts) -> None:
    head, settings = parts.get("head"), _SETTINGS | parts.get("settings")
    adapts, current = head.get("adapts", False), AS_SAVED
    with suppress(TypeError):  # Damaged settings are reset later.
        current = _fingerprint_2(head, settings)
    suggested, changed = set(parts.get_list("suggested", list[str])), set[str]()
    for key in parts.monitor.track(parts.keys("work"), parts.stage):
        word, work = json.loads(key), parts.get("work", key)
        if result := work.get("inference"):
            evidence = _evidence(
                result, parts.packed("evidence", key) and parts.get("evidence", key)
            )
            parts.put_packed("evidence", evidence_key(word, 0), zlib.compress(encode(evidence), 1))
            changed.update([word] if result["status"] in ("shifted", "refined") else [])
        parts.put("work", _work(work, current, settings, adapts=adapts), key)
    dismissed = parts.get_list("dismissed", list[str])
    parts.put_list("dismissed", list(map(word_digest, dismissed)))

    # A run that was stopped while it read its corpus has listed nothing yet.
    listed = AS_SAVED if suggested or dismissed or not adapts else ""
    in_order = [word for word in parts.get_list("suggested", list[str]) if word in changed]
    # The limit held for each corpus apart, and took no word back as one for all of them does.
    limit = head["most_suggested"]
    own_limit = None if adapts or limit == _UNCHOSEN_LIMIT else limit
    is_for_all = adapts and limit is not None and len(suggested - changed) <= limit
    head |= {
        "base": head["base"] and _ref(head["base"]),
        "sources": [_ref(source) | {"limit": own_limit} for source in head["sources"]],
        "lexicon": head["lexicon"] and _ref(head["lexicon"]),
        "adapts": adapts,
        "is_language_named": settings["language"] != "en",
        "most_suggested": limit if is_for_all else None,
        "list_basis": (listed, "", in_order) if adapts else (listed, listed, []),
        "places": head["references"],
        "origin": head["origin"] and (head["origin"]["path"], head["origin"]["revision"]),
    }
    parts.put("head", head)
    parts.put("settings", settings)
    benchmarks = _BENCHMARKS | parts.get("benchmarks")
    benchmarks |= {name: list(map(_ref, benchmarks[name])) for name in ("sets", "rivals")}
    if benchmarks["scored_with"] == current:
        benchmarks["scored_with"] = AS_SAVED
    parts.put("benchmarks", benchmarks)


def _ref(old: Json) -> Json:
    is_built_in = old["kind"] == "lexicon" and not old.get("path")
    kind = "built in" if is_built_in else _KINDS.get(old["kind"], old["kind"])
    return old | {"kind": kind, "refresh": old.get("content", "") if kind == "service" else ""}


def _work(old: Json, current: str, settings: Json, *, adapts: bool) -> Json:
    edits, result, provenance = old["edits"], old.get("inference"), old.get("provenance") or {}
    excluded = [hash(Hit(**hit)) for hit in edits.get("excluded_hits", ())]
    unticked = edits.get("excluded_evidence", ())
    if adapts and "definitions" in unticked:  # A long form counted as a definition.
        edits = edits | {"excluded_evidence": [*unticked, "long form"]}
    work = {"edits": edits | {"excluded_hits": excluded}, "exported": old.get("exported", False)}
    if not result:
        return work
    kinds = {share["evidence"] for share in result.get("shares", ())}
    is_fitted = result.get("confidence") or kinds - {"titles", "base"}
    is_current = provenance.get("fingerprint") in (current, AS_SAVED)
    usual = settings if is_current else {"method": "fused" if is_fitted else "fine"}
    method = (provenance.get("settings") or usual)["method"]
    is_adapted = adapts and method == "fused"  # Adapting gives other vectors now.
    made_with = AS_SAVED if is_current and not is_adapted else ""
    vector = result["vector"] and result["vector"]["values"]
    return work | {
        "senses": [result | {"vector": vector}],
        "provenance": (made_with, made_with, method, is_adapted),
    }


def _evidence(result: Json, packed: Json) -> Json:
    """Hits were either among a result's fields, or packed apart with their words' senses."""
    hits = [
        (*_HIT_FIELDS(read["hit"]), read["words"], read["dropped"])
        for read in result.get("hits", ())
    ]
    related = list(map(itemgetter("word", "titles", "senses"), result.get("related", ())))
    plan = None
    if packed:
        hits, senses, plan = packed
        titles = Counter(word for hit in hits for word in hit[4])
        ranked = sorted(titles, key=lambda word: -titles[word] / senses[word])
        related = [(word, titles[word], senses[word]) for word in ranked]
    if tuning := result.get("fine_tuning"):
        targets = decode_floats(tuning["targets"]["values"]).reshape(tuning["targets"]["shape"])
        tuning = (
            tuning["words"],
            targets.tolist(),
            tuning["step"],
            tuning["moves"],
            tuning["converged"],
        )
    records = [
        ("text", source, words, dropped, _hit_kind(source, location), title, snippet, location)
        for title, snippet, source, location, words, dropped in hits
    ]
    return {"hits": records, "related": related, "plan": plan, "tuning": tuning}


def _hit_kind(source: str, location: str) -> str:
    if location == "glossary" and source in _GLOSSARY_ORIGINS:
        return "definition"
    if source == "your definition":
        return "typed"
    return "passage" if location and "://" not in location else "hit"


def _fingerprint_2(head: Json, settings: Json) -> str:
    """What format 2 stored with a result that was up to date."""

    def identity(source: Json) -> str:
        if source["kind"] == "glossary":
            return repr((source["name"], _GLOSSARY_2))
        if not source.get("path"):
            return repr((source["name"], source.get("content", "")))
        options = (source.get("options") or {}) | {"trust_pickle": False, "first_words": None}
        fields = ", ".join(f"{name}={value!r}" for name, value in options.items())
        return f"({source['content']!r}, ReadOptions({fields}))"

    def was_searched(source: Json) -> bool:
        is_english = str(settings["language"]).lower().replace("_", "-").partition("-")[0] == "en"
        if not source.get("is_used", True) or (source.get("is_default") and not is_english):
            return False
        if source["kind"] == "online":
            return names_a_service(source["name"])
        return source["kind"] != "wordnet" or find_wordnet() is not None

    searched = list(filter(was_searched, head["sources"]))
    named = {
        name: sorted(value) if isinstance(value, list) else str(value)
        for name, value in settings.items()
    }
    if head.get("adapts") and settings["method"] == "fused":
        named |= {"adaptation": "2"} if any(s["kind"] == "corpus" for s in searched) else {}
    vectors = head["vectors_fingerprint"]
    model = _STARTER_2.get(vectors) or fingerprint(vectors, ("from", _FIT_2), None, 0, _PROVIDERS_2)
    sources = fingerprint(*(_AsWritten(identity(source)) for source in searched))
    return fingerprint(
        model, sources, head["lexicon"] and _AsWritten(identity(head["lexicon"])), named
    )


class _AsWritten(str):
    """It stands in a fingerprint for the object whose `repr` it is."""

    __repr__ = str.__str__
