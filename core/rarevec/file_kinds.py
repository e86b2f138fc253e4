"""Telling what a file is for, from its content, and refusing as a corpus what is not text."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import StrEnum
from itertools import islice
from pathlib import Path

from rarevec.corpus.files import CorpusFiles, Paths, files_under
from rarevec.corpus.languages import find_in_language
from rarevec.corpus.readers.columns import TEXT_NAMES, heads_documents, plain_name
from rarevec.corpus.readers.tables import is_table
from rarevec.errors import FileError
from rarevec.evaluation.pairs import holds_pairs, rows_are_pairs
from rarevec.files.list_markers import without_markers
from rarevec.files.paths import content_suffix, is_folder
from rarevec.files.reading import AnyPath, InputFile, ReadOptions, open_input
from rarevec.files.signatures import Signature
from rarevec.files.spreadsheets import SheetRow, sheets
from rarevec.files.word_lists import find_heading, list_rows
from rarevec.lexicons.choosing import looks_like_lexicon
from rarevec.monitor import Monitor
from rarevec.runtime.executor import THIS_PROCESS, Workers
from rarevec.search.local_index import is_index
from rarevec.vectors.files import holds_vectors
from rarevec.vectors.numpy_formats import is_numpy
from rarevec.vectors.table_formats import rows_are_vectors

_VECTOR_SUFFIXES = {".vec", ".bin", ".kv", ".model", ".w2v"}
_DOCUMENT_SUFFIXES = {".md", ".markdown", ".html", ".htm"}
_PAPERWORK = re.compile(r"read.?me|licen[cs]e|copying|citation|\.npy$", re.IGNORECASE)
_SENTENCE = re.compile(r"\S+ \S+ .*[.!?]$|[。！？]")
_TBX_ROOT = re.compile(rb"\s*(?=<).*?<(\w+:)?(martif|tbx|TBX)[\s>]", re.DOTALL)
_MOST_WORDS, _MOST_LETTERS = 4, 80
_SURELY_LISTED, _PERHAPS_LISTED = 0.8, 0.6
_FILES_SAMPLED, _ROWS_SAMPLED, _TOP_ROWS = 20, 100, 10
# Looking past a member of a tar means unpacking all of it.
_LARGEST_PASSED = 50_000_000


class FileKind(StrEnum):
    CORPUS = "corpus"
    VECTORS = "vectors"
    PAIRS = "pairs"
    WORDS = "words"
    INDEX = "index"
    LEXICON = "lexicon"
    ZIM = "zim"
    PROJECT = "project"
    GLOSSARY = "glossary"
    QUERIES = "queries"


def identify(path: AnyPath, *, options: ReadOptions | None = None) -> FileKind:
    """The likeliest use of a file or folder. Whether it is sound shows only when it is read."""
    return plausible_kinds(path, options=options)[0]


def plausible_kinds(path: AnyPath, *, options: ReadOptions | None = None) -> list[FileKind]:
    """What a file or folder may be for, likeliest first. Several kinds mean that it is unclear."""
    path, options = Path(path), options or ReadOptions()
    if options.format and not is_index(path) and path.suffix.lower() != ".rarevec":
        return [FileKind.CORPUS]
    if is_folder(path):
        if is_index(path):
            return [FileKind.INDEX]
        return _of_several(_of_files(path, options), (FileKind.PAIRS,))
    with open_input(path, options) as file:
        if file.kind == Signature.PROJECT or path.suffix.lower() == ".rarevec":
            return [FileKind.PROJECT]
        if not file.is_archive or is_numpy(file):
            return _of_file(file)
        found = list(_of_members(file))
    if len(found) == 1 and found[0][0] not in (FileKind.ZIM, FileKind.LEXICON):
        return found[0]
    return _of_several(found, (FileKind.VECTORS, FileKind.PAIRS))


def beside_a_glossary(kinds: list[FileKind]) -> list[FileKind]:
    """For someone who is making a glossary, a list of words is an earlier one."""
    return [FileKind.GLOSSARY if kind == FileKind.WORDS else kind for kind in kinds]


def is_tbx(file: InputFile) -> bool:
    # Tags are ASCII, so without its zero bytes UTF-16 markup looks like any other.
    return bool(_TBX_ROOT.match(file.head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff")))


def _of_files(folder: Path, options: ReadOptions) -> Iterator[list[FileKind]]:
    paths = (path for path in files_under(folder) if not _PAPERWORK.search(path.name))
    for path in islice(paths, _FILES_SAMPLED):
        with suppress(FileError), open_input(path, options) as file:
            yield [FileKind.CORPUS] if file.kind else _of_file(file)


def _of_members(archive: InputFile) -> Iterator[list[FileKind]]:
    for member in islice(archive.members(), _FILES_SAMPLED):
        if not _PAPERWORK.search(Path(member.name).name):
            with suppress(FileError), archive.open(member) as file:
                yield _of_file(file)
            if archive.kind == Signature.TAR and member.size > _LARGEST_PASSED:
                return


def _of_several(found: Iterable[list[FileKind]], possible: Iterable[FileKind]) -> list[FileKind]:
    """Several files are a corpus, unless many of them are of another `possible` kind."""
    likeliest = [kinds[0] for kinds in found]
    for kind in possible:
        if kind in likeliest and FileKind.CORPUS not in likeliest:
            return [kind]
        if kind in likeliest and 2 * likeliest.count(kind) >= likeliest.count(FileKind.CORPUS):
            return [kind, FileKind.CORPUS]
    return [FileKind.CORPUS]


def _of_file(file: InputFile) -> list[FileKind]:
    suffix = content_suffix(file.path)
    if file.kind == Signature.ZIM or suffix == ".zim":
        return [FileKind.ZIM]
    if suffix in _VECTOR_SUFFIXES:
        return [FileKind.VECTORS]
    if is_tbx(file):
        return [FileKind.GLOSSARY]
    if looks_like_lexicon(file.head):
        return [FileKind.LEXICON]
    if file.kind == Signature.WORKBOOK:
        tables = [list(islice(rows, _ROWS_SAMPLED)) for _, rows in sheets(file)]
        if any(heads_documents(row.cells) for rows in tables for row in rows[:_TOP_ROWS]):
            return [FileKind.CORPUS]
        if any(map(rows_are_vectors, tables)):
            return [FileKind.VECTORS]
        rows = max(tables, key=lambda rows: (rows_are_pairs(rows), len(rows)))
        return _of_rows(rows, is_table=True, has_pairs=rows_are_pairs(rows))
    from rarevec.corpus.readers.choosing import holds_records

    try:
        if holds_vectors(file):
            return [FileKind.VECTORS]
        if file.kind or holds_records(file):
            return [FileKind.CORPUS]
        lines = file.opening_lines()
        if any(
            heads_documents(re.split(r'"?[\t,;]"?', line.strip('"'))) for line in lines[:_TOP_ROWS]
        ):
            return [FileKind.CORPUS]
        has_pairs = holds_pairs(file)
        if suffix in _DOCUMENT_SUFFIXES and not has_pairs:
            return [FileKind.CORPUS]
        rows = list_rows([f"{line}\n" for line in lines], is_csv=suffix == ".csv")
        return _of_rows(rows, is_table=is_table(file), has_pairs=has_pairs)
    except FileError:  # Not text. The corpus reader knows how to say what it is.
        return [FileKind.CORPUS]


def _of_rows(rows: list[SheetRow], *, is_table: bool, has_pairs: bool) -> list[FileKind]:
    """By the headings, or by how many rows are only short phrases."""
    rows = [row for row in map(SheetRow.tidied, rows) if row.width]
    if unmarked := without_markers(["\t".join(row.cells[: row.width]) for row in rows]):
        rows = [SheetRow(0, entry.split("\t")) for entry in unmarked if entry]
    # Outside a table, commas part clauses and not columns.
    heading = find_heading(rows)
    below = rows[heading[0] if heading else 0 :]
    texts = (row.cells if is_table else [_joined(row)] for row in below)
    share = sum(all(map(_is_phrase, cells)) for cells in texts) / max(len(below), 1)
    header = [row for row in rows if row.width > 1][:1] or rows[:1]  # A title may be above it.
    if is_table and any(plain_name(cell) in TEXT_NAMES for row in header for cell in row.cells):
        return [FileKind.CORPUS, FileKind.WORDS] if heading else [FileKind.CORPUS]
    if has_pairs:  # Or words, each with a note and a count.
        return [FileKind.PAIRS, FileKind.WORDS] if heading else [FileKind.PAIRS]
    if heading:  # With prose beside the words, it may be a glossary.
        return [FileKind.WORDS] if share >= _PERHAPS_LISTED else [FileKind.WORDS, FileKind.CORPUS]
    if share >= _SURELY_LISTED:  # Long phrases may be queries, titles or short sentences.
        are_long = 2 * sum(row.cells[0].count(" ") > 1 for row in rows) > len(rows)
        return [FileKind.WORDS, FileKind.CORPUS] if are_long else [FileKind.WORDS]
    return [FileKind.CORPUS, FileKind.WORDS] if share >= _PERHAPS_LISTED else [FileKind.CORPUS]


def _joined(row: SheetRow) -> str:
    return " ".join(cell for cell in row.cells if any(map(str.isalpha, cell))) or row.cells[0]


def _is_phrase(text: str) -> bool:
    is_short = len(text.split()) <= _MOST_WORDS and len(text) <= _MOST_LETTERS
    return is_short and not _SENTENCE.search(text)


def corpus_files(
    paths: Paths, options: ReadOptions | None, monitor: Monitor, *, workers: Workers = THIS_PROCESS
) -> CorpusFiles:
    """Files that must be text, in the language that `options` name or else in their own."""
    require_text(files := CorpusFiles.find(paths, options))
    return find_in_language(files.paths, options, monitor, workers=workers)


def require_text(files: CorpusFiles) -> None:
    for path in files.paths:
        if is_index(path):
            raise FileError(path, "it is an index. Give the text that it was made from.")
        refuse_vectors_as_corpus(path, files.options)


def refuse_vectors_as_corpus(path: Path, options: ReadOptions) -> None:
    if plausible_kinds(path, options=options) == [FileKind.VECTORS]:
        raise FileError(path, "it holds vectors, and not text. Give a corpus.")
