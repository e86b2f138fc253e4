"""WikiExtractor's output: `<doc title="…">`, the title again, the text, and `</doc>`."""

import html
import re
from collections.abc import Iterator

from rarevec.corpus.document import Document
from rarevec.errors import FileError
from rarevec.files.reading import InputFile

# It is not XML: there is no root, and titles are not escaped.
_TITLE = re.compile(r' title="(.*?)"( \w+="[^"]*")*>\s*$')
_LEFT_MARKUP = re.compile(r'<a href="[^"]*">|</a>|<templatestyles [^<>]*>')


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
            lines.append(unescaped(line))
    if title is not None or lines:
        raise FileError(file.path, f"the article “{title or ''}” breaks off. Extract it again.")


def unescaped(text: str) -> str:
    """WikiExtractor escapes text for HTML, in its JSON too, and leaves some tags in it."""
    return _LEFT_MARKUP.sub("", html.unescape(text))
