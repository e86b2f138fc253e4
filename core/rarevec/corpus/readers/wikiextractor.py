"""WikiExtractor's output, which is not XML: there is no root, and titles are not escaped."""

import html
import re
from collections.abc import Iterator

from rarevec.corpus.document import Document
from rarevec.corpus.readers.markup import without_markup
from rarevec.files.reading import InputFile

_TITLE = re.compile(r' title="(.*?)"( \w+="[^"]*")*>\s*$')


def read_wikiextractor(file: InputFile) -> Iterator[Document]:
    """Each article is `<doc title="…">`, the title again, the text, and `</doc>`."""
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
            lines.append(without_markup(line))
    if title is not None or lines:
        raise file.error(f"the article “{title or ''}” breaks off. Extract it again.")
