"""Rich text. striprtf reads it, once what it would lose or stumble over is rewritten."""

import re
from collections.abc import Iterator

from rarevec.corpus.document import Document
from rarevec.corpus.readers.layout import documents, paragraphs
from rarevec.corpus.readers.raised import raised
from rarevec.corpus.readers.symbol_font import from_symbol_font
from rarevec.files.archives import reporting_damage
from rarevec.files.decoding import detect_encoding
from rarevec.files.limits import MAX_LINE
from rarevec.files.reading import InputFile

_NOT_SETTINGS = "par|line|tab|cell|plain|nosupersub|endash|u|f"
_SETTINGS = rf"(?:\\(?!(?:{_NOT_SETTINGS})(?![a-z]))[a-z]++-?\d*+ ?|[\r\n]){{0,60}}+"
_RUN = r"((?:[^\\{}]|\\'\w\w|\\u-?\d+ ?|\\uc\d ?|\\endash ?)++)"
_FONT = r"\\f\d++ ?"
_SUPERSCRIPT = re.compile(
    rf"(\\(?:super(?![a-z])|up[1-9]\d*+) ?{_SETTINGS}(?:{_FONT}{_SETTINGS})?){_RUN}"
)
_DELETED = re.compile(rf"(\\deleted(?![a-z0]) ?{_SETTINGS}(?:{_FONT}{_SETTINGS})?){_RUN}")
_SYMBOL_FONT = re.compile(r"\\f(\d+)(?:\\[a-z]++\d*+|\s|\{[^{}]*+\}){0,20}+Symbol(?:\{[^{}]*+\})?;")
_SYMBOL_FIELD = re.compile(r'\{\\\*\\fldinst[^"]{0,200}?SYMBOL (\d{2,3}) \\\\f "Symbol"')
_ESCAPED = re.compile(r"\\u(-?\d+) ?(?:\\'\w\w|[^\\])?|\\'(\w\w)|\\uc\d ?|[\r\n]")
_REWRITTEN = {
    r"(?<!\\)(?=\\f\d)": "\n",  # Or striprtf gives a font the character set of the next.
    r"(?<!\\)\\(?:nest)?cell(?![a-z])": r"\\par",
    r"\{(?:\\\*)?\\footnote(?![a-z])": r"{\\par",
    r"(?<![\w\\])HYPERLINK(?=\s)": "",  # striprtf would add the address, in quadratic time.
    r"(?m)^[0-9a-fA-F]{64,}+\r?$|(?<= )[0-9a-fA-F]{256,}+": "",  # Pictures, which are slow to skip.
}


def read_rtf(file: InputFile) -> Iterator[Document]:
    from striprtf.striprtf import rtf_to_text

    if len(data := file.bytes.read(MAX_LINE + 1)) > MAX_LINE:
        raise file.too_long("the RTF file")
    if not data.rstrip(b"\0\x1a \t\r\n").endswith(b"}"):
        raise file.error("the RTF file is incomplete. Download or copy it again.")
    # RTF should be ASCII, but some programs write other text, or a picture's bytes.
    encoding = None if re.search(rb"\\bin\d", data) else file.encoding or detect_encoding(data)
    with reporting_damage(file.path, "RTF file"):
        source = _rewritten(data.decode(encoding or "latin-1", "replace"))
        text: str = rtf_to_text(source, errors="replace")
    # A character beyond the first 65,536 is written as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    yield from documents(file, [paragraphs(file, text)])


def _rewritten(source: str) -> str:
    for pattern, replacement in _REWRITTEN.items():
        source = re.sub(pattern, replacement, source)
    source = _SYMBOL_FIELD.sub(
        lambda field: from_symbol_font(chr(int(field[1]))) + field[0], source
    )
    if fonts := "|".join(set(_SYMBOL_FONT.findall(source))):
        in_symbol = re.compile(rf"(\\f(?:{fonts})(?!\d) ?{_SETTINGS})(?!Symbol){_RUN}")
        source = in_symbol.sub(lambda run: f"{run[1]}{{}}{_greek(run[2])}", source)
    source = _DELETED.sub(r"\1", source)
    return _SUPERSCRIPT.sub(lambda run: run[1] + raised(run[2]), source)


def _greek(run: str) -> str:
    def character(escape: re.Match[str]) -> str:
        if escape[1]:
            return chr(int(escape[1]) % 0x10000)
        return chr(int(escape[2], 16)) if escape[2] else ""

    return re.sub(r"[\\{}]", " ", from_symbol_font(_ESCAPED.sub(character, run)))
