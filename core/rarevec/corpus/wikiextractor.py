"""WikiExtractor's output: `<doc title="…">`, the title again, the text, and `</doc>`."""

import html
import re
from collections.abc import Iterator

from rarevec.corpus.document import Document
from rarevec.errors import FileError
from rarevec.reading import InputFile

# It is not XML: there is no root, and titles are not escaped.
_TITLE = re.compile(r' title="(.*?)"( \w+="[^"]*")*>\s*$')
_LINK = re.compile(r'<a href="[^"]*">|</a>')


def read_wikiextractor(file: InputFile) -> Iterator[Document]:
    title: str | None = None
    lines: list[str] = []
    for line in map(str.strip, file.lines()):
        if line.startswith("<doc id="):
            if title is not None:
                break
            title = html.unescape(found[1]) if (found := _TITLE.search(line)) else ""
        elif line == "</doc>":
            yield Document("\n".join(lines[lines[:1] == [title] :]), title or "")
            title, lines = None, []
        elif line:
            lines.append(_LINK.sub("", html.unescape(line)))
    if title is not None or lines:
        raise FileError(file.path, f"the article “{title or ''}” breaks off. Extract it again.")
