"""LaTeX, as the text that it prints without its formulas. No other file is ever read.

pylatexenc gets one command at a time. Given a whole text it is slow, drops the arguments of
commands such as `\\texttt`, and takes the bare `%` that databases export for a comment.
"""

import logging
import re
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING

from rarevec.corpus.document import Document, DocumentStream
from rarevec.files.left_out import Extra
from rarevec.files.limits import MAX_LINE
from rarevec.files.reading import InputFile

if TYPE_CHECKING:
    from pylatexenc.latex2text import LatexNodes2Text

_DEEPEST_ARGUMENT = 8
"""Levels of braces. An argument that nests deeper is read as text."""
_LONGEST_MACRO = 200
"""Characters in a macro that stands for a name or a phrase."""

_GROUP = r"\{(?:[^{}\\]|\\.)*+\}"
for _ in range(_DEEPEST_ARGUMENT - 1):
    _GROUP = rf"\{{(?:[^{{}}\\]|\\.|{_GROUP})*+\}}"
_OPTIONS = r"(?:\ ?\[[^][]{,300}+\]|<[\d+|,-]++>)*+"
_NAME_ENDS = r"(?![A-Za-z])\*?"
_GREEK = (
    "(?:var)?(?:alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|pi|rho"
    "|sigma|tau|upsilon|phi|chi|psi|omega)"
)

_OPENING = re.compile(
    r"(?:\s*+%.*+)*+\s*+\\(documentclass|documentstyle|RequirePackage|chapter|section)\b"
)
_SIGN = re.compile(
    r"""
    (?P<unseen> \\(?:cite[a-z]*|url|href|label|ref|hspace)\{[^{}]*\}
      | \$?[_^](?=\{) | \$[_^] | _(?=\d\w{0,9}\$)           # sub- and superscripts join their word
      | [{}] | (?<!US)\$ | \\[-/] )
    | \\textgreek\{(?P<greek>[A-Za-z]+)\}
    | \\(?:[`'^"~=.]|[bcdHkruv](?![A-Za-z]))\ ?(?:\{\\?\w?\}|\\[ij]\b\ ?|\w)   # an accent
    | \\[A-Za-z]+\ ? | \\. | ~ | ---?
    """,
    re.VERBOSE,
)
# pylatexenc lacks these. Zotero and Mendeley write an abstract's HTML with the first three.
_SIGNS = {
    r"\textless": "<", r"\textgreater": ">", r"\textbar": "|", r"\textunderscore": "_",
    r"\LaTeX": "LaTeX", r"\TeX": "TeX", r"\xspace": " ",
}  # fmt: skip
_UPRIGHT_GREEK = re.compile(rf"\\(up|Up|text|mit)((?i:{_GREEK})) ?")
_BABEL_GREEK = str.maketrans(
    "abgdezhjiklmnxoprstufqywGDJLXPSFYW", "αβγδεζηθικλμνξοπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
)
_SPECIALS = str.maketrans(dict.fromkeys("\\{}$%&#~^", " "))


def _environment(names: str) -> str:
    """One that is never closed ends the search at the next of its kind, and is read as text."""
    return (
        rf"\\begin\{{(?P<name>(?:{names})\*?)\}}"
        r"(?P<body>(?:(?!\\(?:begin|end)\{(?P=name)\}).)*+)\\end\{(?P=name)\}"
    )


def _commands(names: str, arguments: int) -> str:
    taken = rf"(?:{_OPTIONS}\s?{_GROUP}){{{arguments}}}" if arguments else _OPTIONS
    return rf"\\(?:{names}){_NAME_ENDS}{taken}"


_COMMENT_OR_CODE = (
    _environment("[vV]erbatim|lstlisting|minted|alltt")
    + r"|\\(?:verb\*?|lstinline)(?P<mark>[^\w\s{\[])(?P<code>[^\n]{,300}?)(?P=mark)"
    r"|\\(?:url|href)\{[^{}]*+\}|(?P<escaped>\\[\\%])|%[^\n]*+(?:\n[ \t]*+(?!\n))?"
)
_DEFINITION = (
    rf"\\(?:(?:re)?newcommand|providecommand|DeclareRobustCommand|DeclareMathOperator|[gex]?def)"
    rf"{_NAME_ENDS}\s*+\{{?(?P<name>\\[A-Za-z@]++)\}}?(?P<parameters>{_OPTIONS}(?:#\d)*+)\s*+"
    rf"(?P<body>{_GROUP})"
)
_UNPRINTED = (
    _environment(
        "equation|align|alignat|flalign|eqnarray|gather|multline|displaymath|math|IEEEeqnarray"
        "|tikzpicture|picture|pspicture|algorithmic|comment|filecontents|CCSXML"
    ),
    r"\\iffalse\b(?:(?!\\(?:iffalse|else|fi)\b).)*+\\(?:else|fi)\b|\\input +[\w./-]++",
    _commands("newenvironment|renewenvironment|definecolor", 3),
    _commands(
        "setlength|addtolength|setcounter|addtocounter|newtheorem|rule|multicolumn|multirow"
        "|resizebox|fontsize|[cC]refrange|markboth|addcontentsline",
        2,
    ),
    _commands(
        "documentclass|usepackage|RequirePackage|input|include|includegraphics|includepdf|subfile"
        "|graphicspath|lstinputlisting|lstset|hypersetup|captionsetup|bibliography"
        "|bibliographystyle|addbibresource|label|index|(?:eq|page|auto|name|[cCv])?ref|[hv]space"
        "|(?:this)?pagestyle|pagenumbering|color|textcolor|colorbox|cellcolor|rowcolor|cline"
        "|scalebox|raisebox|parbox|selectlanguage|foreignlanguage|todo|orcid|bibitem",
        1,
    ),
    _commands("[a-z]*[cC]ite[a-zA-Z]*", 1),
    _commands("maketitle|today|tableofcontents|printbibliography|hyperref|footnotemark", 0),
    r"\\[A-Za-z]++\ ?=?\ ?-?[\d.]++(?:pt|em|ex|cm|mm|in)\b",
)
_EXTRAS = {
    Extra.REFERENCES: _environment("thebibliography"),
    Extra.SENDERS: _commands(
        "author|affiliation|affil|institute|address|email|thanks|date|IEEEauthorblock[AN]", 1
    ),
}
_FORMULA = (
    r"\\[\\$]|\$\$(?:[^$\\]|\\.|\$(?!\$))*+\$\$|\\\[(?:[^\\]|\\[^][])*+\\\]"
    r"|\\\((?:[^\\]|\\[^()])*+\\\)|\$(?:[^$\\\n]|\\.|\n(?![ \t]*\n))++\$"
)
_PART_OF_A_WORD = re.compile(
    rf"(?:[${{}}]|\\[()]|\\(?:up|Up|text)?(?i:{_GREEK})\b ?|\\(?:mathrm|text|rm) ?"
    rf"|_\{{?\d+|\^\{{?\d*[+-]|[A-Z]{{1,2}}(?=_))+"
)
_LAYOUT = (
    # Columns, widths and placements follow the names of these environments.
    (
        rf"\\begin\{{(?:tabular[x*y]|wrapfigure)\}}(?:{_OPTIONS}{_GROUP}){{2}}"
        rf"|\\begin\{{(?:tabular|longtable|array|minipage|subfigure|multicols|column|thebibliography)\}}"
        rf"{_OPTIONS}{_GROUP}"
        rf"|\\begin\{{(?:itemize|enumerate|description)\}}{_OPTIONS}"
        rf"|\\begin\{{[^{{}}]*+\}}(?:\[(?:[htbpH!]++|fragile|[^][=]*+=[^][]*+)\])?"
        rf"|\\end\{{[^{{}}]*+\}}|\\(?:item|par){_NAME_ENDS}(?:<[^<>]*+>)?",
        "\n\n",
    ),
    (
        rf"\\(?:part|chapter|(?:sub)*section|(?:sub)?paragraph|(?:sub|frame)?title|caption)"
        rf"{_NAME_ENDS}{_OPTIONS}\s?({_GROUP})",
        r"\n\n\1\n\n",
    ),
    (rf"\\(?:footnote|footnotetext|marginpar){_OPTIONS}({_GROUP})", r" (\1) "),
    (rf"\\\\\*?{_OPTIONS}|(?<!\\)&", " "),
    (rf"(\\[A-Za-z]{{2,}}+)(?:\[[^][]{{,300}}+\])?({_GROUP})(?=\{{)", r"\1\2 "),
)
_INCLUSION = re.compile(r"\\(?:input|include|subfile|import)\b")
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*+\n")

logging.getLogger("pylatexenc").addHandler(logging.NullHandler())


def is_latex(file: InputFile) -> bool:
    return bool(_OPENING.match(file.opening()))


def read_latex(file: InputFile) -> DocumentStream:
    text = _pattern(_COMMENT_OR_CODE).sub(_code, file.whole_text())
    text = _with_macros_expanded(file, text).partition("\\end{document}")[0]
    title = _pattern(rf"\\title{_OPTIONS}\s?({_GROUP})").search(text)
    preamble, begins, body = text.partition("\\begin{document}")
    if begins:  # Some classes want the abstract in the preamble.
        printed = _pattern(_commands("title|abstract", 1) + "|" + _environment("abstract"))
        text = "\n\n".join([*(found[0] for found in printed.finditer(preamble)), body])
    name = " ".join(_printed_text(file, title[1]).split()) if title else ""
    document = Document(_printed_text(file, text), name)
    return DocumentStream("LaTeX", iter([document]), has_other_files=bool(_INCLUSION.search(text)))


@cache
def _pattern(source: str) -> re.Pattern[str]:
    """They are slow to compile, and most corpora have no LaTeX."""
    return re.compile(source, re.DOTALL)


def _code(found: re.Match[str]) -> str:
    if found["body"]:
        code = re.sub(r"\A(\[[^][]*\])?(\{\w*\})?", "", found["body"])
        return f"\n{code.translate(_SPECIALS)}\n".replace("\n", "\n\n")
    return found["escaped"] or (found["code"] or "").translate(_SPECIALS)


def _with_macros_expanded(file: InputFile, text: str) -> str:
    """Without the definitions. Authors name their subject with a macro, and wrap `\\ref` in one."""
    macros = {
        (found["name"], bool(found["parameters"])): found["body"][1:-1]
        for found in _pattern(_DEFINITION).finditer(text)
        if found["parameters"] in ("", "[1]", "#1") and len(found["body"]) <= _LONGEST_MACRO
    }
    text, room = _pattern(_DEFINITION).sub("", text), MAX_LINE - len(text)

    def expanded(command: re.Match[str]) -> str:
        nonlocal room
        name, argument = command[1], command[2] or ""
        if argument and (body := macros.get((name, True))) is not None:
            body = body.replace("#1", argument)
        elif (body := macros.get((name, False))) is not None:
            body += "{}" * body[-1:].isalpha() + argument
        else:
            return command[0]
        if (room := room - len(body)) < 0:
            raise file.too_long("the text of its macros")
        return body

    for _ in range(2 if macros else 0):  # A macro may use another.
        text = re.sub(r"(\\[A-Za-z]++)(\{[^{}\\]{,200}+\})?|\\\\", expanded, text)
    return text


def _printed_text(file: InputFile, text: str) -> str:
    for kind, extra in _EXTRAS.items():
        text = _pattern(extra).sub(partial(_unless_left_out, file, kind), text)
    for unprinted in _UNPRINTED:
        text = _pattern(unprinted).sub(" ", text)
    text = without_formulas(text)
    for markup, printed in _LAYOUT:
        text = _pattern(markup).sub(printed, text)
    paragraphs = (" ".join(from_tex(source).split()) for source in _PARAGRAPH_BREAK.split(text))
    return "\n".join(filter(None, paragraphs))


def _unless_left_out(file: InputFile, kind: Extra, found: re.Match[str]) -> str:
    source = found.groupdict().get("body", found[0])
    if file.leaves_out(kind, from_tex(source.partition("{")[2].replace("}", "} "))):
        return " "
    return found[0] if "body" in found.groupdict() else f"\n\n{{{source.partition('{')[2]}\n\n"


def without_formulas(text: str) -> str:
    """Greek letters and subscripts stay, since they are parts of words such as TNF-α and CO2."""

    def printed(formula: re.Match[str]) -> str:
        if formula[0] in ("\\\\", "\\$"):
            return formula[0]
        is_in_word = len(formula[0]) < _LONGEST_MACRO and _PART_OF_A_WORD.fullmatch(formula[0])
        return from_tex(re.sub(r"\\[()]", "$", formula[0])) if is_in_word else " "

    return _pattern(_FORMULA).sub(printed, text)


def from_tex(text: str) -> str:
    """Accents and signs as the characters that they print, on one line."""
    return _SIGN.sub(_character, " ".join(text.split()))


def _character(sign: re.Match[str]) -> str:
    if sign["greek"]:
        return sign["greek"].translate(_BABEL_GREEK)
    return "" if sign["unseen"] else _converted(sign[0])


@lru_cache(maxsize=4096)
def _converted(command: str) -> str:
    if greek := _UPRIGHT_GREEK.fullmatch(command):
        command = "\\" + (greek[2].capitalize() if greek[1] == "Up" else greek[2])
    if sign := _SIGNS.get(command.strip()):
        return sign
    try:
        return str(_converter().latex_to_text(f"{command}{{}}{{}}"))
    except (AttributeError, IndexError, KeyError, TypeError, ValueError):
        return ""  # It wants other arguments, so it is no sign.


@cache
def _converter() -> "LatexNodes2Text":
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()
