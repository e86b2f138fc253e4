"""AsciiDoc. Its parsers for Python are under the GPL. No other file is ever read."""

import re
from collections.abc import Iterator
from functools import partial

from rarevec.corpus.document import Document
from rarevec.corpus.readers.markup import without_markup
from rarevec.corpus.readers.typed import without_italics
from rarevec.files.left_out import Extra
from rarevec.files.paths import content_suffix
from rarevec.files.reading import InputFile

_LONGEST_VALUE = 100
"""Characters in an attribute that stands for a name or a phrase."""

_OPENING = re.compile(r"\s*+(?://.*+\s*+)*+= \S.*+\n(?:.++\n){,2}?:[\w-]++!?:")
_HEADER = re.compile(r"\A\s*+(?:(?://|:|\[).*+\s*+)*+= (\S.*+)\n((?:[^\s:/\[].*+\n){,2})")
_BYLINE = re.compile(r".{,200}<[^<>@]++@[^<>]++>|v?\d+\.\d.*|([A-Z][\w.'-]*+[,;]? ?){1,6}(?<!\.)")
_ATTRIBUTE = re.compile(r":!?([\w-]++)!?:(?: ++(.*))?")
_FENCE = re.compile(r"([-./+])\1{3,}|```")
_UNPRINTED = re.compile(
    r"""
    //.* | \[.*\] | ([=*_~^'<-])\1+ | [|,:!]={3,} | \+
    | (?:if(?:n?def|eval)|endif) :: [^\s\[]*+ \[ (?:\]|(?<=ifeval::\[).*)
    | (?!ifn?def)[a-z]++ :: (?:\S[^\[]*+)? \[.*\]
    """,
    re.VERBOSE,
)
_LINE_START = re.compile(
    r"""
    (?P<heading> =++\ | \.(?=[^\s.]) ) | (?: [*.-]++ | \d++\. | <\d++> )\ (?:\[[ x*]\]\ )?
    | (?:NOTE|TIP|IMPORTANT|WARNING|CAUTION):\ | ifn?def::[^\s\[]++\[ | [\d.+*<>^]*+[adehlmsv]?\|
    """,
    re.VERBOSE,
)
_INLINE = re.compile(
    r"""
    `\+?(?P<code>[^`]+?)\+?`
    | \b(?:image|icon|stem|latexmath|asciimath|anchor|indexterm|cite):[^\s\[]{,300}+\[[^][]*+\]
    | (?:\b(?:xref|link|mailto|kbd|btn|pass|https?):[^\s\[]{,300}+|\{[\w-]++\}[^\s\[{]{,300}+)
      \[(?P<label>[^][]*+)\]
    | \b(?:menu|link[a-z]++|man):(?P<target>[^\s\[]{1,300}+\[[^][]*+\])
    | footnote(?:ref)?:[\w-]*+\[(?P<note>[^][]*+)\]
    | <<[^<>,\s][^<>,]*+(?:,(?P<reference>[^<>]*+))?>>
    | \[\[\[?[^][]*+\]\]\]? | \(\(\([^()]*+\)\)\) | \[[.\#]?[\w.\ -]++\](?=[\#_*`])
    | \{(?P<attribute>[\w-]++)\}
    """,
    re.VERBOSE,
)
_SETTINGS = re.compile(r",? *\b(window|role|opts|id|title)=.*|\^$")
_REFERENCE = re.compile(r"\{([\w-]++)\}")
_BUILT_IN = {"plus": "+", "cpp": "C++", "apos": "'", "amp": "&"}


def is_asciidoc(file: InputFile) -> bool:
    """Keys and signatures are named `.asc` too."""
    opening = file.opening()
    is_named = content_suffix(file.path) == ".asc" and "\n==" in f"\n{opening}"
    return is_named or bool(_OPENING.match(opening))


def read_asciidoc(file: InputFile) -> Iterator[Document]:
    source, attributes = file.whole_text(), dict(_BUILT_IN)
    if header := _HEADER.match(source):
        is_byline = all(map(_BYLINE.fullmatch, header[2].splitlines()))
        if header[2] and is_byline and file.leaves_out(Extra.SENDERS, header[2]):
            source = source[: header.start(2)] + source[header.end(2) :]
    text = "\n".join(_paragraphs(source, attributes))
    yield Document(text, _shown(header[1], attributes) if header else "")


def _paragraphs(source: str, attributes: dict[str, str]) -> Iterator[str]:
    """And the lines of code. Each attribute that is set goes into `attributes`."""
    paragraph: list[str] = []
    fence = above = ""
    is_formula = False
    for line in map(str.strip, [*source.split("\n"), ""]):
        previous, above = above, line
        if fence:
            if line == fence:
                fence = ""
            elif not (fence[0] == "/" or is_formula or line.startswith("include::")):
                yield without_markup(line) if fence[0] == "+" else line
            continue
        opens = _FENCE.match(line) if line.startswith("```") else _FENCE.fullmatch(line)
        attribute, start = _ATTRIBUTE.fullmatch(line), _LINE_START.match(line)
        is_markup = opens or attribute or _UNPRINTED.fullmatch(line)
        # In the older style, such a line underlines a heading.
        if opens and not (len(paragraph) == 1 and abs(len(previous) - len(line)) <= 2):
            fence, is_formula = opens[0], previous.startswith(("[stem", "[latexmath"))
        if attribute and len(attribute[2] or "") <= _LONGEST_VALUE:
            attributes[attribute[1]] = attribute[2] or ""
        if paragraph and (is_markup or start or not line):
            yield _shown(" ".join(paragraph), attributes)
            paragraph = []
        if line and not is_markup:
            if start and start["heading"]:
                yield _shown(line[start.end() :], attributes)
            else:
                paragraph.append(line[start.end() if start else 0 :])


def _shown(text: str, attributes: dict[str, str]) -> str:
    return without_italics(_INLINE.sub(partial(_inline, attributes), text))


def _inline(attributes: dict[str, str], found: re.Match[str]) -> str:
    if name := found["attribute"]:
        return attributes.get(name, " ")
    if found["code"]:
        return f"`{found['code']}`"
    if found["note"]:
        return f" ({found['note']}) "
    label = _SETTINGS.sub("", found["label"] or found["reference"] or found["target"] or "")
    return _REFERENCE.sub(lambda name: attributes.get(name[1], " "), label)
