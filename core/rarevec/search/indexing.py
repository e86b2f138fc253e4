"""Building the local index of a corpus, in a folder of the user's or in the cache."""

import json
import re
import zlib
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path

import tantivy

from rarevec.corpus.files import CorpusFiles, Paths
from rarevec.errors import FileError
from rarevec.files.cache import cache_entry, fingerprint, load_entry, make_entry
from rarevec.files.reading import AnyPath, ReadOptions
from rarevec.files.writing import replacing_folder
from rarevec.monitor import Monitor
from rarevec.search.local_index import FORMAT_VERSION, MANIFEST, LocalIndex, is_index, letters_of
from rarevec.search.passages import split_passages
from rarevec.text.language import Language, get_language
from rarevec.text.words import tokenize

_OUR_FILES = re.compile(rf"{MANIFEST}|meta\.json|[0-9a-f]{{32}}\..+|\..+")
_WRITER_MEMORY = 256_000_000
_CHUNKS_REMEMBERED = 1 << 16  # Freeing many more at once would stall other threads.


def build_index(
    paths: Paths,
    out: AnyPath | None = None,
    *,
    options: ReadOptions | None = None,
    monitor: Monitor | None = None,
) -> LocalIndex:
    """Index a corpus into the folder `out`. Without `out`, the index is cached and used again."""
    files = CorpusFiles.find(paths, options)

    def fill(temporary: Path) -> None:
        try:
            _write_index(files, temporary, monitor or Monitor())
        except ValueError as error:  # tantivy raises nothing more exact, even for a full disk.
            raise FileError(folder, f"the index cannot be written ({error}).") from error

    if out is None:
        folder = cache_entry("indexes", fingerprint(FORMAT_VERSION, files.fingerprint))
        if cached := load_entry(folder, _verified):
            return cached
        make_entry(folder, fill)
    elif _holds_other_things(folder := Path(out)):
        raise FileError(folder, "it holds something that is not an index. Choose a new name.")
    else:
        with replacing_folder(folder) as temporary:
            fill(temporary)
    return LocalIndex(folder)


def _verified(folder: Path) -> LocalIndex:
    """tantivy notices damage only when a search meets it, if then."""
    if json.loads((folder / MANIFEST).read_bytes())["checksum"] != _checksum(folder):
        raise ValueError("The index is damaged.")
    return LocalIndex(folder)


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


def _write_index(files: CorpusFiles, folder: Path, monitor: Monitor) -> None:
    builder = tantivy.SchemaBuilder()
    # Text arrives already tokenised, so that a word here is what it is everywhere else.
    for field in ("tokens", "title_tokens", "letters"):
        builder.add_text_field(field, tokenizer_name="whitespace")
    for field in ("title", "text", "file"):
        builder.add_bytes_field(field, stored=True)
    builder.add_unsigned_field("group", fast=True)
    writer = tantivy.Index(builder.build(), str(folder)).writer(_WRITER_MEMORY, num_threads=1)
    documents = 0
    try:
        for passage, documents in _passages(files, monitor):  # noqa: B007
            writer.add_document(passage)
        if not documents:
            raise files.no_words()
        monitor.report("Saving the index")
        writer.commit()
    finally:
        writer.wait_merging_threads()
    manifest = {
        "version": FORMAT_VERSION,
        "name": files.name,
        "fingerprint": files.fingerprint,
        "language": files.options.language,
        "documents": documents,
        "checksum": _checksum(folder),
    }
    (folder / MANIFEST).write_text(json.dumps(manifest), "ascii")


def _passages(files: CorpusFiles, monitor: Monitor) -> Iterator[tuple[tantivy.Document, int]]:
    """Yield the passages that have words, each with the number of documents so far."""
    language = get_language(files.options.language)
    spaced = _token_spacer(language)
    documents = group = 0
    for path, document in files.documents(f"Indexing {files.name}", monitor):
        documents += not document.continues
        for number, text in enumerate(list(split_passages(document.text)) or [""]):
            tokens, title_tokens = spaced(text), "" if number else spaced(document.title)
            group += not (number and document.title)
            if tokens or title_tokens:
                passage = tantivy.Document()
                passage.add_text("tokens", tokens)
                passage.add_text("title_tokens", title_tokens)
                if language.code == "zh":
                    passage.add_text("letters", " ".join(letters_of(tokens)))
                passage.add_bytes("title", document.title.encode())
                passage.add_bytes("text", text.encode())
                passage.add_bytes("file", path.name.encode(errors="replace"))
                passage.add_unsigned("group", group)
                yield passage, documents


def _token_spacer(language: Language) -> Callable[[str], str]:
    """Tokens with spaces between. None spans a space, so a repeated chunk is tokenised once."""
    of_chunk = lru_cache(_CHUNKS_REMEMBERED)(lambda chunk: " ".join(tokenize(chunk)))
    return lambda text: " ".join(filter(None, map(of_chunk, language.segment(text).split())))
