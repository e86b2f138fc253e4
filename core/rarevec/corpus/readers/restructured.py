"""reStructuredText, with the roles and directives of Sphinx and of its extensions.

docutils is not used: it drops the content of every directive that it does not know, such as all of
Sphinx's, and can be taught more only for the whole process. No other file is ever read.
"""

import re
from collections.abc import Iterator
from functools import partial

from rarevec.corpus.document import Document
from rarevec.files.left_out import Extra
from rarevec.files.reading import InputFile

_FEWEST_DIRECTIVES = 2
_LONGEST_SUBSTITUTION = 100
"""Characters in one that stands for a name or a phrase."""

_UNPRINTED = re.compile(
    r"toctree|image|(literal)?include|raw|math|index|meta|contents|highlight|(current)?module"
    r"|auto\w+|test(setup|cleanup)|graphviz|digraph|mermaid|uml|tabularcolumns|(default-)?role"
    r"|default-domain|sectnum|bibliography|program|(section|module|code)author"
)
_CODE = re.compile(r"code|code-block|sourcecode|doctest|testcode|testoutput|ipython|plot")
_UNPRINTED_ARGUMENT = re.compile(r"figure|only|ifconfig|container|rst-class|cssclass|grid\S*")
_UNPRINTED_ROLES = re.compile(r"ref|doc|numref|eq|math|download|(foot)?cite\S*|raw-\w+")

_DIRECTIVE = re.compile(r"^ *\.\. +(?:\w+:)?([\w:-]+?) ?::(?: +(.*))?$", re.MULTILINE)
_NOTE = re.compile(r"\.\. +\[[^][\s]+\] *(.*)")
_OPTION = re.compile(r":[\w -]+:( |$)")
_FIELD = re.compile(r":[\w-]+((?: [^:`]+)?):(?= |$)")
_ADORNMENT = re.compile(r"([^\w\s])\1{2,}|[-=+| ]+")
_NEW_LINE = re.compile(r"([-*+•|]|(\d+|#|[a-z])[.)])( |$)|>>>")
_SUBSTITUTION = re.compile(
    rf"^ *\.\. +\|([^|\n]+)\| +replace:: +(.{{1,{_LONGEST_SUBSTITUTION}}})$", re.MULTILINE
)
_INLINE = re.compile(
    r"""
    ``(?P<literal> .{1,500}? )``(?!`)
    | (?: :(?P<role>[\w:.+-]{1,40}): )? `(?P<text>[^`]++)` _{,2}
    | \|(?P<name>[^|\s][^|]{,60}+)(?<!\s)\| _{,2} (?!\w)
    | \[(?:\d++|\#[\w-]*+|\*|[\w.-]++)\]_
    | (?<![\w*])(?P<link>[^\W_]\w*?)(?<!_)__?(?![\w*])
    | \\(?P<escaped>.)
    """,
    re.VERBOSE,
)
_TARGET = re.compile(r"<[^<>]++>$")


def is_restructured(file: InputFile) -> bool:
    """Sphinx publishes its sources as `.rst.txt`."""
    if ".rst" in file.path.suffixes:
        return True
    opening = file.opening()
    return ".. " in opening and len(_DIRECTIVE.findall(opening)) >= _FEWEST_DIRECTIVES


def read_restructured(file: InputFile) -> Iterator[Document]:
    source = file.whole_text().expandtabs()
    inline = partial(_inline, file, dict(_SUBSTITUTION.findall(source)))
    lines: list[str] = []
    title = ""
    for text, is_code, is_heading in _blocks(source.split("\n")):
        lines.append(text if is_code else _INLINE.sub(inline, text))
        title = title or lines[-1] * is_heading
    yield Document("\n".join(lines), title)


def _blocks(lines: list[str]) -> Iterator[tuple[str, bool, bool]]:
    """Each paragraph or line of code, whether it is code, and whether it is a heading."""
    paragraph: list[str] = []
    at = 0
    while at < len(lines):
        line, at = lines[at], at + 1
        text, indent = line.strip(), len(line) - len(line.lstrip())
        is_explicit = text.startswith((".. ", "__ ")) or text == ".."
        is_rule, field = _ADORNMENT.fullmatch(text), _FIELD.match(text)
        if not text or is_explicit or is_rule or field or _NEW_LINE.match(text):
            if paragraph:
                yield " ".join(paragraph), False, bool(is_rule) and len(paragraph) == 1
            paragraph = []
        has_code = text.endswith("::") and not is_explicit
        if directive := is_explicit and _DIRECTIVE.match(text):
            name, text = directive[1], directive[2] or ""
            if _UNPRINTED.fullmatch(name):
                at = _block_end(lines, at, indent)
                continue
            has_code = bool(_CODE.fullmatch(name))
            if has_code or _UNPRINTED_ARGUMENT.fullmatch(name):
                text = ""
            while at < len(lines) and _OPTION.match(lines[at].lstrip()):
                at += 1
        elif note := is_explicit and _NOTE.match(text):
            text = note[1]
        elif is_explicit:  # A comment, a target or a substitution.
            is_empty = text == ".." and not "".join(lines[at : at + 1]).strip()
            at = at if is_empty else _block_end(lines, at, indent)
            continue
        elif field:
            text = f"{field[1]} {text[field.end() :]}".strip()
        if text and not is_rule:
            paragraph.append(text)
        if has_code and (directive or not "".join(lines[at : at + 1]).strip()):
            if paragraph:
                yield " ".join(paragraph), False, False
            marker = _NEW_LINE.match(text)
            start, at = at, _block_end(lines, at, indent + (marker.end() if marker else 0))
            paragraph = []
            yield from ((code.strip(), True, False) for code in lines[start:at] if code.strip())
    if paragraph:
        yield " ".join(paragraph), False, False


def _block_end(lines: list[str], at: int, indent: int) -> int:
    while at < len(lines) and not lines[at][: indent + 1].strip():
        at += 1
    return at


def _inline(file: InputFile, substitutions: dict[str, str], found: re.Match[str]) -> str:
    if name := found["name"]:
        shown = substitutions.get(name, name)
        return _INLINE.sub(partial(_inline, file, {}), shown)
    if text := found["text"]:
        if target := _TARGET.search(text):
            return text[: target.start()].rstrip()
        if _UNPRINTED_ROLES.fullmatch(found["role"] or ""):
            return ""
        return text.rpartition(".")[2] if text.startswith("~") else text.lstrip("!")
    if found[0].startswith("["):
        return "" if file.leaves_out(Extra.CITATIONS, found[0][:-1]) else found[0][:-1]
    return found["literal"] or found["link"] or found["escaped"].strip()
