"""A Kiwix ZIM file, such as a whole Wikipedia, searched offline through its own index."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import regex

from rarevec.errors import FileError, SourceError
from rarevec.files.signatures import Signature, recognise
from rarevec.lexicons.lexicon import headword
from rarevec.monitor import Monitor
from rarevec.search.passages import first_passages, one_line, parse_page, text_of
from rarevec.search.source import Hit, in_turn
from rarevec.text.language import DEFAULT_LANGUAGE, Language, get_language
from rarevec.text.scripts import UNSPACED_LETTER
from rarevec.text.words import (
    HAN_RUN,
    fold,
    script_converter,
    simplified,
    tokens_as_written,
)

MOST_PASSED_OVER = 500
"""Articles that are read in vain for one word. Each takes some milliseconds."""

# Footnote marks stand right after words, and formulas come with their source.
_NOT_PROSE = "//sup[contains(@class, 'ref')] | //math"
_PROSE = "//p | //li[not(.//li or .//p)] | //dd[not(.//dd or .//p)]"
_OTHER_TEXT = (
    "(//body | //div | //td | //th | //dt | //figcaption | //blockquote | //pre)"
    "[not(.//div or .//td or .//p or .//li or .//dd)]"
)
# In scripts without spaces, a word may begin at any character.
_UNSPACED = regex.compile(rf"{UNSPACED_LETTER.pattern}\p{{M}}*")


def is_zim(path: Path) -> bool:
    if not path.is_file():
        return False
    with suppress(OSError), path.open("rb") as file:
        return path.suffix.lower() == ".zim" or recognise(file.read(16), "") == Signature.ZIM
    return False


class ZimFile:
    """It has no `fingerprint`: a hit costs a whole article, which is too slow for fitting."""

    def __init__(self, path: Path, language: str = DEFAULT_LANGUAGE) -> None:
        try:
            from libzim.reader import Archive
            from libzim.search import Searcher
        except ImportError:
            raise FileError(
                path,
                "ZIM files need the library libzim, which RareVec does not include because of its "
                "licence. Install RareVec's extra “zim” with pip.",
            ) from None
        try:
            self._archive = Archive(path)
        except RuntimeError as error:
            raise FileError(
                path, f"it is not a whole ZIM file ({error}). Download it again."
            ) from error
        if not self._archive.has_fulltext_index:
            raise FileError(path, "it has no search index. Choose a ZIM file that has one.")
        self.name = path.name
        self._language = get_language(language)
        self._searcher = Searcher(self._archive)
        self._lock = threading.Lock()  # libzim cannot search on two threads at once.

    def search(self, word: str, limit: int, monitor: Monitor) -> list[Hit]:
        """libzim finds any word with the same stem, and a phrase's words in any places."""
        hits: list[Hit] = []
        has_word = _word_finder(word, self._language)
        try:
            for path in self._paths(word, limit + MOST_PASSED_OVER):
                if len(hits) >= limit:
                    break
                monitor.check()
                hit = self._hit(word, path, has_word)
                if hit.snippet or has_word(hit.title):
                    hits.append(hit)
        except (RuntimeError, KeyError) as error:
            raise SourceError(f"the file is damaged ({error}). Download it again.") from error
        return hits

    def _paths(self, word: str, limit: int) -> list[str]:
        from libzim.search import Query

        if not (query := " ".join(tokens_as_written(fold(word.replace("_", " "))))):
            return []
        limit = min(limit, self._archive.all_entry_count)  # libzim takes only a 32-bit number.
        with self._lock:
            rankings = [
                list(self._searcher.search(Query().set_query(each)).getResults(0, limit))
                for each in _in_each_script(query)
            ]
        return list(dict.fromkeys(in_turn(rankings)))[:limit]

    def _hit(self, word: str, path: str, has_word: Callable[[str], bool]) -> Hit:
        entry = self._archive.get_entry_by_path(path)
        item = entry.get_item()
        # Of a PDF or a video, whose text the index may have had, only the title can be read.
        page = parse_page(bytes(item.content) if item.mimetype.startswith("text/") else b"")
        for element in page.xpath(_NOT_PROSE):
            element.drop_tree()
        # The article about the word itself begins with its definition, whether or not it names it.
        is_wanted = bool if headword(entry.title) == headword(word) else has_word
        snippet = first_passages(map(text_of, page.xpath(_PROSE)), is_wanted)
        snippet = snippet or first_passages(map(text_of, page.xpath(_OTHER_TEXT)), is_wanted)
        return Hit(one_line(entry.title), snippet, self.name, path)


def _word_finder(word: str, language: Language) -> Callable[[str], bool]:
    """Tells whether a text has `word` itself, with spaces, `-` or `_` between its parts."""
    if language.code == "zh":  # A new word is seldom split correctly.
        language = replace(language, segment=fold, normalise=fold)

    def spaced(text: str) -> str:
        return _UNSPACED.sub(r" \g<0> ", simplified(text))

    longest = [max(language.parts(each), key=len, default="") for each in _in_each_script(word)]
    pattern = regex.compile(f" {'[ _-]'.join(map(regex.escape, language.parts(spaced(word))))} ")

    def has_word(text: str) -> bool:
        normal = language.normalise(text)
        if not any(part in normal for part in longest):  # Splitting every text would be slow.
            return False
        # The file's own index splits a name at its point or slash.
        tokens = tokens_as_written(" ".join(language.tokenize(spaced(text))))
        return bool(pattern.search(f" {' '.join(tokens)} "))

    return has_word


def _in_each_script(query: str) -> list[str]:
    """The index has each Chinese article only in the script in which it was written."""
    if not HAN_RUN.search(query):
        return [query]
    return list(dict.fromkeys([query, simplified(query), script_converter("s2t")(query)]))
