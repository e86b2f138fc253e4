"""A full-text index of the user's own documents: searching it by BM25, and building it."""

import json
import re
import shutil
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import regex
import tantivy

from rarevec.corpus.document import Document, cite
from rarevec.corpus.files import CorpusFiles, Paths, files_under, find_noticing_chinese
from rarevec.errors import FileError, RareVecError, SourceError
from rarevec.files.cache import cache_entry, fingerprint, load_entry, store_folder
from rarevec.files.housekeeping import Origin
from rarevec.files.paths import file_state, unreadable
from rarevec.files.reading import AnyPath, ReadOptions
from rarevec.files.writing import replacing_folder
from rarevec.monitor import Monitor
from rarevec.search.passages import split_passages, words_around
from rarevec.search.source import Hit, Passage
from rarevec.text.language import Language, get_language

FORMAT_VERSION = 3
"""An older index is indexed again when it is opened, from the passages that it stores."""

MANIFEST = "rarevec-index.json"
_LOCK = ".tantivy-meta.lock"
_TITLE_BOOST = 2.0
_LETTERS_BOOST = 0.1
# Each Chinese character by itself, and every other token whole.
_LETTER = regex.compile(r"\p{Han}|[^\s\p{Han}]+")
_PASSAGES_PER_HIT = 3
_SOFT_HYPHEN = "\u00ad"

_OUR_FILES = re.compile(rf"{MANIFEST}|meta\.json|[0-9a-f]{{32}}\..+|\..+")
# How Rust shows and how it debugs an error of the system.
_SYSTEM_ERRORS = (
    re.compile(r"(?P<text>[^':]+) \(os error (?P<code>\d+)\)"),
    re.compile(r'Os { code: (?P<code>\d+), kind: \w+, message: "(?P<text>[^"]+)"'),
)
_WRITER_MEMORY = 256_000_000


class LocalIndex:
    """An index that `build_index` made, as a search source. A titled document is one hit."""

    def __init__(self, path: AnyPath, monitor: Monitor | None = None) -> None:
        self.path = Path(path)
        if not is_index(self.path):
            raise FileError(self.path, "it is not an index. Make one with “rarevec index”.")
        with _reporting_damage(lambda problem: FileError(self.path, f"the index is {problem}")):
            manifest = json.loads((self.path / MANIFEST).read_bytes())
            if manifest["version"] > FORMAT_VERSION:
                raise FileError(self.path, "a newer RareVec made this index. Upgrade to open it.")
            self.name: str = manifest["name"]
            self.documents: int = manifest["documents"]
            self.fingerprint: str = manifest["fingerprint"]
            self._language = get_language(manifest["language"])
            if manifest["version"] < FORMAT_VERSION:
                self._opened = _open_migrated(self.path, manifest, monitor or Monitor())
            else:
                self._opened = _open(self.path)
            self._schema, self._searcher = self._opened.schema, self._opened.searcher

    def search(self, word: str, limit: int, monitor: Monitor | None = None) -> list[Hit]:
        with _reporting_damage(lambda problem: SourceError(f"the index {self.path} is {problem}")):
            return [self._hit(word, limit, passages) for passages in self._rank(word, limit)]

    def _rank(self, word: str, limit: int) -> list[list[tantivy.DocAddress]]:
        """The best passages of each of the best `limit` documents: more, if those are few."""
        if (query := self._query(word)) is None:
            return []
        wanted = limit * _PASSAGES_PER_HIT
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

    def _query(self, word: str) -> tantivy.Query | None:
        """Match `word` as it is spelled, and with spaces, hyphens or underscores between parts.

        Most spellings are nowhere, which is quicker to look up than to search for.
        """
        whole = self._language.tokenize(word)
        pieces = whole if word.isalnum() else self._language.parts(word)
        joined = ("-".join(pieces),), ("_".join(pieces),)
        # In small letters, a name such as "i/o" would be split.
        names = self._language.normalise(word).split() if "/" in word or "." in word else whole
        spellings = dict.fromkeys([tuple(whole), tuple(names), tuple(pieces), *joined])
        matches = [
            tantivy.Query.boost_query(self._sequence(field, tokens), boost)
            for field, boost in (("tokens", 1.0), ("title_tokens", _TITLE_BOOST))
            for tokens in filter(None, spellings)
            if all(map(self._searcher.doc_freq, repeat(field), tokens))
        ]
        # A new Chinese word is seldom segmented alone as it is in a sentence.
        if self._language.code == "zh" and len(letters := _LETTER.findall("".join(pieces))) > 1:
            spelled_out = self._sequence("letters", tuple(letters))
            matches.append(tantivy.Query.boost_query(spelled_out, _LETTERS_BOOST))
        clauses = [(tantivy.Occur.Should, match) for match in matches]
        return tantivy.Query.boolean_query(clauses) if clauses else None

    def _sequence(self, field: str, tokens: tuple[str, ...]) -> tantivy.Query:
        if len(tokens) == 1:
            return tantivy.Query.term_query(self._schema, field, tokens[0], "freq")
        return tantivy.Query.phrase_query(self._schema, field, list(tokens))

    def _hit(self, word: str, limit: int, addresses: list[tantivy.DocAddress]) -> Hit:
        passages = [self._searcher.doc(address) for address in addresses]
        title, file, place = (_stored(passages[0], name) for name in ("title", "file", "place"))
        snippet = "\n".join(_stored(passage, "text") for passage in passages)
        title = title or words_around(self._language.segment(snippet), word)
        return Passage(title, snippet, self.name, cite(file, place), word, limit)


@dataclass(frozen=True)
class _OpenIndex:
    schema: tantivy.Schema
    searcher: tantivy.Searcher


def _open(index: Path) -> _OpenIndex:
    """tantivy must write a lock file even to read, so a read-only index is opened elsewhere."""
    try:
        (index / _LOCK).open("ab").close()
    except OSError:  # It is another user's, or on a read-only disk.
        return _open_untouched(index)
    return _open_writable(index)


def _open_untouched(index: Path) -> _OpenIndex:
    files = _files_of(index)
    with TemporaryDirectory() as links:
        try:
            for file in files:
                Path(links, file.name).symlink_to(file)
        except OSError:  # Windows lets only administrators make links.
            pass
        else:
            return _open_writable(Path(links))
    return _open_copy(index, files)


def _files_of(index: Path) -> list[Path]:
    return sorted(file for file in index.absolute().iterdir() if file.name != _LOCK)


def _open_writable(folder: Path) -> _OpenIndex:
    index = tantivy.Index.open(str(folder))
    index.config_reader("manual")
    return _OpenIndex(index.schema, index.searcher())


def _open_copy(index: Path, files: list[Path]) -> _OpenIndex:
    def write(folder: Path) -> None:
        for file in files:
            shutil.copyfile(file, folder / file.name)

    for file in files:  # Or the cache would be blamed for a file that is closed to the user.
        file.open("rb").close()
    entry = cache_entry("indexes", fingerprint([(file, file_state(file)) for file in files]))
    return load_entry(entry, _open_writable) or store_folder(
        entry, Origin.of([index], files_under), write, lambda _: _open_writable(entry)
    )


def _open_migrated(index: Path, manifest: dict[str, Any], monitor: Monitor) -> _OpenIndex:
    """Index an older index's passages again, into the cache. Its own folder is only read."""

    def load(folder: Path) -> _OpenIndex:
        _require_intact(folder)
        return _open_writable(folder)

    states = [(file, file_state(file)) for file in _files_of(index)]
    entry = cache_entry("indexes", fingerprint(FORMAT_VERSION, states))
    if migrated := load_entry(entry, load):
        return migrated
    _require_intact(index)
    old = _open_untouched(index)

    def write(folder: Path) -> None:
        documents = _stored_documents(old.searcher, f"Updating the index {index.name}", monitor)
        _write_passages(documents, get_language(manifest["language"]), monitor, folder)
        _write_manifest(manifest, folder)

    return store_folder(entry, Origin.of([index], files_under), write, lambda _: load(entry))


def _stored_documents(
    searcher: tantivy.Searcher, stage: str, monitor: Monitor
) -> Iterator[tuple[Path, Document]]:
    """Each titled document, and each other passage with any that ends its last word, in order."""
    found = searcher.search(tantivy.Query.all_query(), max(searcher.num_docs, 1), count=False).hits
    addresses = [address for _, address in found]
    places = sorted(
        (group, address.segment_ord, address.doc)
        for group, address in zip(
            searcher.fast_field_values("group", addresses), addresses, strict=True
        )
    )
    lines: list[str] = []
    file, title, last_group = "", "", None
    for group, segment, number in monitor.track(places, stage, "passages"):
        passage = searcher.doc(tantivy.DocAddress(segment, number))
        heading = _stored(passage, "file"), _stored(passage, "title")
        if lines and group != last_group:
            is_broken = heading == (file, "") and not title and lines[-1].endswith(_SOFT_HYPHEN)
            if not is_broken:
                yield Path(file), Document("\n".join(lines), title)
                lines = []
        lines.append(_stored(passage, "text"))
        (file, title), last_group = heading, group
    yield Path(file), Document("\n".join(lines), title)


@contextmanager
def _reporting_damage(fault: Callable[[str], RareVecError]) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        if isinstance(cause := _system_error(error), PermissionError):
            raise fault(
                "closed to you: you have no permission to read it. Ask its owner to let you "
                "read the folder and every file in it."
            ) from error
        if cause and not isinstance(cause, FileNotFoundError):
            raise fault(f"out of reach just now ({cause.strerror or cause}).") from error
        # tantivy panics on some damage, and the class of that exception cannot be imported.
        is_panic = type(error).__name__ == "PanicException"
        if is_panic or isinstance(error, OSError | ValueError | KeyError | TypeError):
            raise fault(f"damaged ({error}). Delete it and build it again.") from error
        raise


def _system_error(error: BaseException) -> OSError | None:
    """tantivy raises only `ValueError`, with what the system said somewhere in its text."""
    if isinstance(error, OSError):
        return error
    for pattern in _SYSTEM_ERRORS:
        if found := pattern.search(str(error)):
            code = int(found["code"])
            return OSError(code, found["text"].strip(), None, code)  # Windows reads the last.
    return FileNotFoundError(str(error)) if "FileDoesNotExist" in str(error) else None


def is_index(path: Path) -> bool:
    try:
        return (path / MANIFEST).is_file()
    except OSError as error:
        raise unreadable(path, error) from error


def _stored(passage: tantivy.Document, field: str) -> str:
    return bytes(passage.get_first(field) or b"").decode()


def build_index(
    paths: Paths,
    out: AnyPath | None = None,
    *,
    options: ReadOptions | None = None,
    monitor: Monitor | None = None,
) -> LocalIndex:
    """Index a corpus, and return the index as a search source.

    Args:
        paths: A file or folder, or several.
        out: The folder to make. Without it, the index is cached and used again.
        options: How to read the files.
        monitor: Receives progress and warnings, and can cancel.

    Example:
        >>> rarevec.build_index("notes.txt", "notes-index").documents
        1
    """
    files = find_noticing_chinese(paths, options)
    write = partial(_write_index, files, monitor or Monitor())
    if out is None:
        entry = cached_index(files)
        return load_entry(entry, _verified) or store_folder(
            entry, Origin.of(files.paths, files_under), write, lambda _: LocalIndex(entry)
        )
    if _holds_other_things(folder := Path(out)):
        raise FileError(folder, "it holds something that is not an index. Choose a new name.")
    with replacing_folder(folder) as temporary:
        write(temporary)
    return LocalIndex(folder)


def cached_index(files: CorpusFiles) -> Path:
    """Where it is, or will be."""
    return cache_entry("indexes", fingerprint(FORMAT_VERSION, files.fingerprint))


def _verified(folder: Path) -> LocalIndex:
    _require_intact(folder)
    return LocalIndex(folder)


def _require_intact(folder: Path) -> None:
    """tantivy notices damage only when a search meets it, if then."""
    if json.loads((folder / MANIFEST).read_bytes())["checksum"] != _checksum(folder):
        raise ValueError("its files differ from their checksum")


def _checksum(folder: Path) -> int:
    checksum = 0
    for path in sorted(folder.glob("[!.]*")):
        if path.name != MANIFEST:
            with path.open("rb") as file:
                while block := file.read(1 << 20):
                    checksum = zlib.crc32(block, checksum)
    return checksum


def _holds_other_things(path: Path) -> bool:
    if is_index(path):
        return not all(
            _OUR_FILES.fullmatch(file.name) and file.is_file() for file in path.iterdir()
        )
    return path.exists() and (not path.is_dir() or any(path.iterdir()))


def _write_index(files: CorpusFiles, monitor: Monitor, folder: Path) -> None:
    documents = files.documents(f"Indexing {files.name}", monitor)
    count = _write_passages(documents, get_language(files.options.language), monitor, folder)
    if not count:
        raise files.no_words()
    manifest = {
        "name": files.name,
        "fingerprint": files.fingerprint,
        "language": files.options.language,
        "documents": count,
    }
    _write_manifest(manifest, folder)


def _write_manifest(manifest: dict[str, Any], folder: Path) -> None:
    manifest = manifest | {"version": FORMAT_VERSION, "checksum": _checksum(folder)}
    (folder / MANIFEST).write_text(json.dumps(manifest), "ascii")
    # tantivy makes some files private, whatever the umask is.
    for file in folder.iterdir():
        with suppress(OSError):  # Some file systems have no permissions.
            shutil.copymode(folder / MANIFEST, file)


def _write_passages(
    documents: Iterable[tuple[Path, Document]], language: Language, monitor: Monitor, folder: Path
) -> int:
    """Returns the number of documents."""
    try:
        return _commit(_passages(documents, language), monitor, folder)
    except ValueError as error:
        raise _system_error(error) or OSError(str(error)) from error


def _commit(
    passages: Iterable[tuple[tantivy.Document, int]], monitor: Monitor, folder: Path
) -> int:
    builder = tantivy.SchemaBuilder()
    # Text arrives already tokenised, so that a word here is what it is everywhere else.
    for field in ("tokens", "title_tokens", "letters"):
        builder.add_text_field(field, tokenizer_name="whitespace")
    for field in ("title", "text", "file", "place"):
        builder.add_bytes_field(field, stored=True)
    builder.add_unsigned_field("group", fast=True)
    writer = tantivy.Index(builder.build(), str(folder)).writer(_WRITER_MEMORY, num_threads=1)
    documents = 0
    try:
        for passage, documents in passages:  # noqa: B007
            try:
                writer.add_document(passage)
            except ValueError:  # It says only that a thread has failed. Committing says why.
                writer.commit()
                raise
        monitor.report("Saving the index")
        writer.commit()
    except BaseException:
        with suppress(ValueError):  # This error would hide the first.
            writer.wait_merging_threads()
        raise
    writer.wait_merging_threads()
    return documents


def _passages(
    documents: Iterable[tuple[Path, Document]], language: Language
) -> Iterator[tuple[tantivy.Document, int]]:
    """Yield the passages that have words, each with the number of documents so far."""
    count = group = 0
    title = place = ""
    for path, document in documents:
        if not document.continues:
            count, title, place = count + 1, document.title, ""
        place = document.place or place
        for number, text in enumerate(list(split_passages(document.text)) or [""]):
            tokens = " ".join(language.tokenize(text))
            is_first = not (number or document.continues)
            title_tokens = " ".join(language.tokenize(title)) if is_first else ""
            group += is_first or not title
            if tokens or title_tokens:
                passage = tantivy.Document()
                passage.add_text("tokens", tokens)
                passage.add_text("title_tokens", title_tokens)
                if language.code == "zh":
                    passage.add_text("letters", " ".join(_LETTER.findall(tokens)))
                passage.add_bytes("title", title.encode())
                passage.add_bytes("text", text.encode())
                passage.add_bytes("file", path.name.encode(errors="replace"))
                if place:
                    passage.add_bytes("place", place.encode(errors="replace"))
                passage.add_unsigned("group", group)
                yield passage, count
