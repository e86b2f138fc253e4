"""Searching a full-text index of the user's own documents, ranked by BM25."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import regex
import tantivy

from rarevec.errors import FileError, RareVecError, SourceError
from rarevec.files.reading import AnyPath
from rarevec.monitor import Monitor
from rarevec.search.passages import words_around
from rarevec.search.source import Hit
from rarevec.text.language import get_language
from rarevec.text.words import parts

FORMAT_VERSION = 1

MANIFEST = "rarevec-index.json"
_TITLE_BOOST = 2.0
_LETTERS_BOOST = 0.1
_LETTER = regex.compile(r"\p{Han}|[^\s\p{Han}]+")
_PASSAGES_PER_HIT = 3


class LocalIndex:
    """An index that `build_index` made, as a search source. A titled document is one hit."""

    def __init__(self, path: AnyPath) -> None:
        self.path = Path(path)
        if not is_index(self.path):
            raise FileError(self.path, "it is not an index. Make one with “rarevec index”.")
        with _naming_damage(lambda problem: FileError(self.path, f"the index is {problem}")):
            manifest = json.loads((self.path / MANIFEST).read_bytes())
            if manifest["version"] > FORMAT_VERSION:
                raise FileError(self.path, "a newer RareVec made this index. Upgrade to open it.")
            self.name: str = manifest["name"]
            self.documents: int = manifest["documents"]
            self.fingerprint: str = manifest["fingerprint"]
            self._language = get_language(manifest["language"])
            index = tantivy.Index.open(str(self.path))
            index.config_reader("manual")
            self._schema, self._searcher = index.schema, index.searcher()

    def search(self, word: str, limit: int, monitor: Monitor | None = None) -> list[Hit]:
        with _naming_damage(lambda problem: SourceError(f"the index {self.path} is {problem}")):
            return [self._hit(word, passages) for passages in self._rank(word, limit)]

    def _rank(self, word: str, limit: int) -> list[list[tantivy.DocAddress]]:
        """The best passages of each of the best `limit` documents: more, if those are few."""
        query, wanted = self._query(word), limit * _PASSAGES_PER_HIT
        # tantivy sets memory aside for all that is asked for, and refuses to be asked for none.
        wanted = max(1, min(wanted, self._searcher.num_docs + 1))
        while True:
            found = self._searcher.search(query, wanted, count=False).hits
            addresses = [address for _, address in found]
            groups = self._searcher.fast_field_values("group", addresses)
            by_group: dict[object, list[tantivy.DocAddress]] = {}
            for rank in sorted(range(len(found)), key=lambda at: (-found[at][0], groups[at])):
                by_group.setdefault(groups[rank], []).append(addresses[rank])
            if len(by_group) >= limit or len(found) < wanted:
                each = max(1, min(_PASSAGES_PER_HIT, limit // max(len(by_group), 1)))
                return [passages[:each] for passages in by_group.values()][:limit]
            wanted *= 4

    def _query(self, word: str) -> tantivy.Query:
        """Match `word` as it is spelled, and with spaces, hyphens or underscores between parts."""
        pieces = parts(self._language.segment(word))
        joined = [[joint.join(pieces)] for joint in "-_"]
        spellings = dict.fromkeys(map(tuple, [self._language.tokenize(word), pieces, *joined]))
        matches = [
            tantivy.Query.boost_query(self._sequence(field, tokens), boost)
            for field, boost in (("tokens", 1.0), ("title_tokens", _TITLE_BOOST))
            for tokens in filter(None, spellings)
        ]
        # A new Chinese word is seldom segmented alone as it is in a sentence.
        if self._language.code == "zh" and len(letters := letters_of("".join(pieces))) > 1:
            spelled_out = self._sequence("letters", tuple(letters))
            matches.append(tantivy.Query.boost_query(spelled_out, _LETTERS_BOOST))
        return tantivy.Query.boolean_query([(tantivy.Occur.Should, match) for match in matches])

    def _sequence(self, field: str, tokens: tuple[str, ...]) -> tantivy.Query:
        if len(tokens) == 1:
            return tantivy.Query.term_query(self._schema, field, tokens[0], "freq")
        return tantivy.Query.phrase_query(self._schema, field, list(tokens))

    def _hit(self, word: str, addresses: list[tantivy.DocAddress]) -> Hit:
        passages = [self._searcher.doc(address) for address in addresses]
        title, file = _stored(passages[0], "title"), _stored(passages[0], "file")
        snippet = "\n".join(_stored(passage, "text") for passage in passages)
        title = title or words_around(self._language.segment(snippet), word)
        return Hit(title, snippet, self.name, file)


@contextmanager
def _naming_damage(fault: Callable[[str], RareVecError]) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # tantivy panics on some damage, and the class of that exception cannot be imported.
        is_panic = type(error).__name__ == "PanicException"
        if is_panic or isinstance(error, OSError | ValueError | KeyError | TypeError):
            raise fault(f"damaged ({error}). Delete it and build it again.") from error
        raise


def is_index(path: Path) -> bool:
    return (path / MANIFEST).is_file()


def letters_of(tokens: str) -> list[str]:
    """Each Chinese character by itself, and every other token whole."""
    return _LETTER.findall(tokens)


def _stored(passage: tantivy.Document, field: str) -> str:
    return bytes(passage.get_first(field) or b"").decode()
