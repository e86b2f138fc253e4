"""The built-in dictionary, named "glossary": keywords of English definitions, by headword."""

import json
import sqlite3
import threading
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import cached_property
from importlib import resources
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import regex

from rarevec.errors import SourceError
from rarevec.files.cache import fingerprint
from rarevec.files.paths import sqlite_uri
from rarevec.monitor import Monitor
from rarevec.search.source import Definition, Hit
from rarevec.text.words import parts

FORMAT_VERSION = 1
NAME = "glossary"
CONTEXTS = "Contexts in reference works"
"""The origin of a sense whose keywords stand around the word, where nothing defines it."""
WIKTIONARY, WORDNET, MEDICAL, WIKIPEDIA = "Wiktionary", "WordNet", "Medical reference", "Wikipedia"

_SHIPPED = Path(str(resources.files("rarevec_resources") / "glossary.sqlite"))
_QUALIFIER = regex.compile(r"(?<=\S)[ _]*\([^()]*\)\s*$")
_IGNORED = regex.compile(r"[\p{M}'.]")
_MAPPED_BYTES = 1 << 28
_SCHEMA = """
    CREATE TABLE about (version INTEGER, fingerprint TEXT);
    CREATE TABLE words (number INTEGER PRIMARY KEY, word TEXT);
    CREATE TABLE entries (headword TEXT PRIMARY KEY, senses BLOB) WITHOUT ROWID;
"""
_HEADWORDS_AMONG = """
    SELECT json_group_array(headword) FROM entries
    WHERE headword IN (SELECT value FROM json_each(?))
"""
_Stored = list[tuple[int, list[int], list[int]]]
"""An entry's senses, in MessagePack, with a number from `words` for each text."""


class GlossarySense(NamedTuple):
    origin: str
    """The work that the definition is from."""
    synonyms: tuple[str, ...]
    keywords: tuple[str, ...]
    """Most telling first."""


def headword_key(word: str) -> str:
    """One key for "Café au lait (drink)", "cafe-au-lait" and "CafeAuLait"."""
    if word.isascii() and (letters := word.replace(" ", "")).isalnum():
        return letters.lower()
    joined = "".join(parts(_QUALIFIER.sub("", word) if "(" in word else word))
    return _IGNORED.sub("", unicodedata.normalize("NFD", joined))


class Glossary:
    """Each sense of a word is a hit, titled with its synonyms, with its keywords as the snippet."""

    name = NAME

    def __init__(self, path: Path = _SHIPPED) -> None:
        self._path, self._lock, self._texts = path, threading.Lock(), dict[int, str]()

    def __reduce__(self) -> tuple[object, ...]:
        return Glossary, () if self._path == _SHIPPED else (self._path,)

    @cached_property
    def fingerprint(self) -> str:
        try:
            rows = self._ask("SELECT fingerprint FROM about WHERE version = ?", FORMAT_VERSION)
        except SourceError:
            return ""  # Each search reports the damage, and the other evidence still counts.
        return str(rows[0][0]) if rows else ""

    def search(self, word: str, limit: int, monitor: Monitor) -> list[Hit]:
        senses = self.senses(word)[:limit]
        name = _QUALIFIER.sub("", word).replace(",", "") if senses else ""
        return [
            Definition(", ".join([name, *synonyms]), ", ".join(keywords), origin, NAME)
            for origin, synonyms, keywords in senses
        ]

    def has(self, word: str) -> bool:
        return bool(self._ask("SELECT 1 FROM entries WHERE headword = ?", headword_key(word)))

    def among(self, words: Sequence[str]) -> set[str]:
        """Those that it `has`, by one query: another thread would take the GIL at each."""
        keys = list(map(headword_key, words))
        found = set(json.loads(self._ask(_HEADWORDS_AMONG, json.dumps(keys))[0][0]))
        return {word for word, key in zip(words, keys, strict=True) if key in found}

    def senses(self, word: str) -> list[GlossarySense]:
        if not (
            rows := self._ask("SELECT senses FROM entries WHERE headword = ?", headword_key(word))
        ):
            return []
        senses, texts = msgspec.msgpack.decode(rows[0][0], type=_Stored), self._texts
        used = {number for origin, *lists in senses for number in chain([origin], *lists)}
        if new := [number for number in used if number not in texts]:
            marks = ", ".join("?" * len(new))
            texts.update(
                self._ask(f"SELECT number, word FROM words WHERE number IN ({marks})", *new)
            )
        text = texts.__getitem__
        return [
            GlossarySense(texts[origin], tuple(map(text, synonyms)), tuple(map(text, keywords)))
            for origin, synonyms, keywords in senses
        ]

    @cached_property
    def _database(self) -> sqlite3.Connection:
        uri = sqlite_uri(self._path, "immutable=1&mode=ro")
        database = sqlite3.connect(uri, uri=True, check_same_thread=False)
        database.execute(f"PRAGMA mmap_size = {_MAPPED_BYTES}")
        return database

    def _ask(self, query: str, *values: object) -> list[Any]:
        try:
            with self._lock:
                return self._database.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise SourceError(f"it cannot be read ({error}). Install RareVec again.") from error


def write_glossary(entries: Mapping[str, Sequence[GlossarySense]], path: Path) -> None:
    """`entries` are by `headword_key`."""
    texts = Counter(
        text
        for senses in entries.values()
        for sense in senses
        for text in (sense.origin, *sense.synonyms, *sense.keywords)
    )
    # The commonest get the smallest numbers, which take the fewest bytes.
    numbers = {text: number for number, (text, _) in enumerate(texts.most_common())}

    def stored(sense: GlossarySense) -> tuple[int, list[int], list[int]]:
        synonyms, keywords = ([numbers[text] for text in own] for own in sense[1:])
        return numbers[sense.origin], synonyms, keywords

    rows = sorted((key, msgspec.msgpack.encode(list(map(stored, entries[key])))) for key in entries)
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(_SCHEMA)
        with database:
            about = FORMAT_VERSION, fingerprint(rows, list(numbers))
            database.execute("INSERT INTO about VALUES (?, ?)", about)
            database.executemany("INSERT INTO words VALUES (?, ?)", enumerate(numbers))
            database.executemany("INSERT INTO entries VALUES (?, ?)", rows)
        database.execute("VACUUM")
