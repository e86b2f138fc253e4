"""E-mail: one message, or an mbox of many. Each is a document, with its subject as the title."""

import re
from collections.abc import Iterator
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from typing import cast

from rarevec.corpus.document import Document
from rarevec.corpus.readers.markup import HtmlText
from rarevec.corpus.readers.records import split_records
from rarevec.corpus.readers.replies import without_attributions
from rarevec.corpus.readers.typed import without_italics
from rarevec.errors import counted
from rarevec.files.decoding import codec_of_label, detect_encoding
from rarevec.files.reading import InputFile

# The date is what tells it from a sentence that a mail program did not escape.
_SEPARATOR = re.compile(r"From (-? *$|.{,200}\b\w{3},? +(\w{3} +\d+|\d+ \w{3} \d{4}) \d+:\d\d)")
_FLOWED = re.compile(r"(?<!^--) \n", re.MULTILINE)
# Servers may add spaces to a line, which `email` would not take off before it decodes.
_PADDING = re.compile(r"(=|base64|printable)[ \t]+$", re.MULTILINE)
_LENGTH = re.compile(r"(\d{1,10}) *\n")
_DATA = re.compile(r"calendar|vcard|directory|css|csv|rtf|xml|headers|script")
# RFC 2047. A run is decoded together, since a character may be split between two of its words.
_ENCODED_WORDS = re.compile(r"(?:(?:(?<=\?=) )?=\?[\w*:.-]+\?[bq]\?[ ->@-~]*\?=)+", re.I | re.A)
# Encodings that mail programs have used, and browsers do not know.
_MAIL_LABELS = re.compile(r"utf-7|iso-2022-kr|hz-gb-2312|(cp|ibm)(437|850|852)")
_UNDECODED = "\ufffd"


def read_mail(file: InputFile) -> Iterator[Document]:
    """`mailbox` is not used, since it reads only an uncompressed file on disk."""
    # Each part of a message names its own encoding, so the bytes are passed on as they are.
    saved_as = detect_encoding(file.head) or ""
    is_wide = saved_as.startswith(("utf-16", "utf-32"))
    file.encoding = saved_as if is_wide else "utf-8"
    unnamed = "utf-8" if is_wide else file.options.encoding
    number, garbled, guessed = 0, 0, set[str]()
    opening = file.opening().lstrip()
    begins = _SEPARATOR.match if opening.startswith("From ") else lambda _: False
    for start, lines in split_records(file, begins, "surrogateescape"):
        if data := _stored_message("".join(lines)):
            decoder = _Decoder(unnamed)
            try:
                message = message_from_bytes(data)
                text = "\n".join(_texts(message, decoder))
            except RecursionError:
                raise file.error("the message's parts are nested too deep.", start) from None
            subject = _subject(message, decoder)
            garbled += _UNDECODED in text or _UNDECODED in subject
            guessed |= decoder.guessed
            text, number = without_italics(without_attributions(file, text)), number + 1
            yield Document(text, subject, place=f"message {number}")
    if guessed:
        file.warn(
            "text that names no encoding and is not UTF-8 was read as "
            f"{', '.join(sorted(guessed))}. If words look wrong, name the encoding.",
            "encoding",
        )
    if garbled:
        file.warn(f"letters were lost in {counted(garbled, 'message')} with a wrong encoding.")


class _Decoder:
    """Decodes one message's texts: by their label, or else as `unnamed`, or else as detected."""

    def __init__(self, unnamed: str | None) -> None:
        self.guessed: set[str] = set()
        self._unnamed = unnamed
        self._older_codec: str | None = None

    def decode(self, data: bytes, label: str | None) -> str:
        codec = _named_codec(label) or self._unnamed or self._detect(data)
        if not (data.isascii() or codec.startswith("utf")):
            self._older_codec = codec
        # UTF-7 can spell half of a surrogate pair.
        return data.decode(codec, "replace").encode(errors="replace").decode()

    def _detect(self, data: bytes) -> str:
        codec = detect_encoding(data) or "utf-8"
        if codec.startswith("utf"):
            return codec
        # A subject's few words tell less than the body, which was decoded before it.
        self.guessed.add(codec := self._older_codec or codec)
        return codec


def _named_codec(label: str | None) -> str | None:
    """Mail programs write us-ascii over any text. A language may follow a `*` (RFC 2231)."""
    label = (label or "").partition("*")[0].removeprefix("us-ascii")
    return label if _MAIL_LABELS.fullmatch(label) else codec_of_label(label)


def _stored_message(text: str) -> bytes:
    """Apple Mail puts a message's length before it, and its own notes after it."""
    if length := _LENGTH.match(text):
        stored = text[length.end() :].encode(errors="surrogateescape")
        return stored[: int(length[1])]
    return _PADDING.sub(r"\1", text).encode(errors="surrogateescape").lstrip()


def _subject(message: Message, decoder: _Decoder) -> str:
    raw = next((value for name, value in message.raw_items() if name.lower() == "subject"), "")
    data = b" ".join(raw.encode(errors="surrogateescape").split())
    text = decoder.decode(data, None)
    return " ".join(_ENCODED_WORDS.sub(lambda run: _words(run[0], decoder), text).split())


def _words(encoded: str, decoder: _Decoder) -> str:
    try:
        return "".join(decoder.decode(data, label) for data, label in decode_header(encoded))
    except HeaderParseError:
        return encoded


def _texts(part: Message, decoder: _Decoder) -> list[str]:
    """The text that a mail program would show, with forwarded messages and without attachments."""
    if part.is_multipart():
        found = [_texts(inner, decoder) for inner in cast(list[Message], part.get_payload())]
        if part.get_content_subtype() == "alternative":  # The plainest comes first.
            return next(filter(None, found), [])
        return [text for texts in found for text in texts]
    kind = part.get_content_type()
    # Here "multipart" is a message whose boundary was lost.
    is_text = kind.startswith(("text/", "multipart/")) and not _DATA.search(kind)
    if not is_text or part.get_content_disposition() == "attachment":
        return []
    data = cast(bytes, part.get_payload(decode=True))
    text = decoder.decode(data, part.get_content_charset()).replace("\r\n", "\n")
    if kind == "text/html":
        text = HtmlText([text]).text
    elif str(part.get_param("format")).lower() == "flowed":
        text = _FLOWED.sub("" if str(part.get_param("delsp")).lower() == "yes" else " ", text)
    return [text] if text.strip() else []
