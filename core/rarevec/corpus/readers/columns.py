"""Choosing the text and the title among the fields of a row or a record."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from rarevec.corpus.document import Document, DocumentStream
from rarevec.corpus.readers.abstracts import without_notices
from rarevec.corpus.readers.cells import cell_text
from rarevec.corpus.readers.notices import is_notice
from rarevec.corpus.readers.tweets import NOTE, whole_tweet
from rarevec.errors import ChoiceError
from rarevec.files.left_out import Extra
from rarevec.files.reading import InputFile

_ABSTRACTS = ("abstract", "abstract_note", "abstract_text", "abstracttext")
TEXT_NAMES = (
    "text", "content", "contents", "body", *_ABSTRACTS, "article", "document", "full_text",
    "sentence", "paragraph", "passage", "review", "tweet", "rawcontent", "message", "context",
    "selftext", "cooked", "正文", "内容", "文本",
)  # fmt: skip
LIKELY_NAMES = (
    "description",
    "comment",
    "comment_text",
    "story_text",
    "textoriginal",
    "note",
    "details",
)
"""They head the text of trackers and forums, but in a list of words they head notes."""
_PAPER_TITLES = ("title", "article_title", "document_title", "primary_title")
_ISSUE_TITLES = ("summary", "subject")
TITLE_NAMES = (*_PAPER_TITLES, "headline", "name", "标题")
SAMPLED = 50
"""How many rows or records are looked at."""

_WEB_OF_SCIENCE = {"ti": "title", "ab": "abstract", "au": "authors", "py": "year", "di": "doi"}
_IDENTIFIERS = frozenset({"doi", "pmid", "issn"})
_PAPER_FACTS = frozenset({
    *_ABSTRACTS, *_IDENTIFIERS, "author", "authors", "author_names", "year", "publication_year",
    "journal", "journal/book", "source_title",
})  # fmt: skip
_CLEAR_LEAD = 3
_CODES = re.compile(r"http\S*|(?:(?=[^\s\d]*+\d)[!-~]{6,}+\s?)++")


@dataclass(frozen=True)
class Columns:
    """Which of the named fields of a row or a record make its document."""

    file: InputFile
    names: tuple[str, ...]
    text: str
    title: str | None
    is_abstract: bool
    is_title: bool
    """The text is a title, which may stand in brackets without being a notice."""
    has_long_tweets: bool

    @classmethod
    def choose(
        cls, file: InputFile, names: Sequence[str], rows: Sequence[Mapping[str, str]]
    ) -> Self:
        """By the options, else by usual headings, else by the prose."""
        options, plain = file.options, dict(zip(names, plain_names(names), strict=True))
        letters = {name: sum(count_letters(row.get(name, "")) for row in rows) for name in names}
        if options.title_column is None:
            title = _usual(plain, TITLE_NAMES, letters)
        else:
            title = _named(file, names, "title_column") if options.title_column else None
        if options.text_column:
            text = _named(file, names, "text_column")
        elif usual := _usual(plain, TEXT_NAMES, letters):
            text = usual
        elif title and _has_only_titles(plain, letters, title):
            text = title
        else:
            text = _wordiest(file, letters, title, _usual(plain, LIKELY_NAMES, letters))
        if options.title_column is None and title is None and plain[text] == LIKELY_NAMES[0]:
            title = _usual(plain, _ISSUE_TITLES, letters)
        return cls(
            file,
            tuple(names),
            text,
            None if title == text else title,
            is_abstract=plain[text] in _ABSTRACTS,
            is_title=plain[text] in TITLE_NAMES,
            has_long_tweets=any(NOTE in name for name in names),
        )

    def document(
        self,
        text: str,
        title: str,
        read_fields: Callable[[], Mapping[str, str]],
        place: str,
        replies: Sequence[str] = (),
    ) -> Document | None:
        """From the values of the two chosen fields, as they were stored. A notice gives none."""
        file = self.file
        text = whole_tweet(file, text, self.text, read_fields, self.has_long_tweets)
        text, title = cell_text(file, text), title and " ".join(cell_text(file, title).split())
        if self.is_abstract:
            text = without_notices(text) or title
        elif is_notice(text) and not self.is_title and file.leaves_out(Extra.NOTICES, text):
            if not (title or replies):
                return None
            text = ""
        if replies:
            said = (r for r in replies if not (is_notice(r) and file.leaves_out(Extra.NOTICES, r)))
            text = "\n".join([text, *said])
        return Document(text, title, False, read_fields, place)

    def stream(self, format: str, documents: Iterator[Document]) -> DocumentStream:
        return DocumentStream(format, documents, self.names, self.text, self.title)


def plain_name(name: str) -> str:
    """A heading as it is compared. Of a nested field such as `data.text`, the last part."""
    return name.rpartition(".")[2].strip().lower().replace(" ", "_")


def plain_names(names: Sequence[str]) -> list[str]:
    """Web of Science's tags are too short to be taken for headings one by one."""
    plain = list(map(plain_name, names))
    tags = _WEB_OF_SCIENCE if "ti" in plain and ("ab" in plain or "au" in plain) else {}
    return [tags.get(name, name) for name in plain]


def heads_documents(cells: Sequence[str]) -> bool:
    """Whether it is the header of a reference manager's table, Web of Science's or a tracker's."""
    names = set(plain_names(cells))
    are_issues = "description" in names and not names.isdisjoint(_ISSUE_TITLES)
    return are_issues or (not names.isdisjoint(_PAPER_TITLES) and len(names & _PAPER_FACTS) > 1)


def find_column(names: Sequence[str], wanted: str) -> int | None:
    """By its heading, however that is written, or by its number."""
    for form in (str, str.lower, plain_name):
        if form(wanted) in (forms := list(map(form, names))):
            return forms.index(form(wanted))
    numbers = [str(number) for number in range(1, len(names) + 1)]
    return numbers.index(wanted) if wanted in numbers else None


def count_letters(cell: str) -> int:
    """Addresses and ids are long, but are not prose."""
    return 0 if _CODES.fullmatch(cell[:2000]) else sum(map(str.isalpha, cell[:2000]))


def _named(file: InputFile, names: Sequence[str], option: str) -> str:
    wanted: str = getattr(file.options, option)
    if (found := find_column(names, wanted)) is None:
        raise ChoiceError(file.path, f"it has no column “{wanted}”.", option, names)
    return names[found]


def _usual(plain: dict[str, str], usual: Sequence[str], letters: dict[str, int]) -> str | None:
    """A nested `author.name` is no title, and a `sentence` column of numbers is no text."""
    may_be_empty = (usual[0], *_ABSTRACTS)
    found = [
        name
        for name, key in plain.items()
        if key in usual and (letters[name] or key in may_be_empty) and not name.endswith(".name")
    ]
    return min(
        found,
        key=lambda name: (not letters[name], name.count("."), usual.index(plain[name])),
        default=None,
    )


def _has_only_titles(plain: dict[str, str], letters: dict[str, int], title: str) -> bool:
    """Whether they are references that were exported without any text."""
    others = (letters[name] for name, key in plain.items() if key not in _PAPER_FACTS)
    has_prose = max(others) >= _CLEAR_LEAD * letters[title]
    return not (has_prose or _IDENTIFIERS.isdisjoint(plain.values()))


def _wordiest(
    file: InputFile, letters: dict[str, int], title: str | None, likely: str | None
) -> str:
    if not (ranked := sorted(filter(letters.get, letters), key=lambda name: -letters[name])):
        raise file.error("no column holds text, so it is not a corpus.")
    best, *others = [name for name in ranked if name != title] or ranked
    if others and letters[best] < _CLEAR_LEAD * letters[others[0]]:
        if likely is None or _CLEAR_LEAD * letters[likely] < letters[best]:
            raise ChoiceError(file.path, "several columns hold text.", "text_column", ranked)
        best = likely
    if others:
        file.warn(f"only the column “{best}” was read.", "text_column", ranked)
    return best
