"""E-mail: one message, or an mbox of many. Each is a document, with its subject as the title."""

import codecs
import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import Message
from typing import cast

from rarevec.corpus.document import Document
from rarevec.corpus.readers.markup import HtmlText
from rarevec.corpus.readers.records import split_records
from rarevec.errors import counted
from rarevec.files.reading import InputFile
from rarevec.files.signatures import codec_of_label

# The date is what tells it from a sentence that a mail program did not escape.
_SEPARATOR = re.compile(r"From (-? *$|.{,200}\b\w{3},? +(\w{3} +\d+|\d+ \w{3} \d{4}) \d+:\d\d)")
_FLOWED = re.compile(r"(?<!^--) \n", re.MULTILINE)
# Servers may add spaces to a line, which `email` would not take off before it decodes.
_PADDING = re.compile(r"(=|base64|printable)[ \t]+$", re.MULTILINE)
_LENGTH = re.compile(r"(\d{1,10}) *\n")
_DATA = re.compile(r"calendar|vcard|directory|css|csv|rtf|xml|headers|script")
_UNDECODED = "\ufffd"


def read_mail(file: InputFile) -> Iterator[Document]:
    """`mailbox` is not used, since it reads only an uncompressed file on disk."""
    # Each part of a message names its own encoding, so the bytes are passed on as they are.
    is_wide = file.head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    file.encoding, unnamed = "utf-16" if is_wide else "utf-8", file.options.encoding or "utf-8"
    garbled = 0
    opening = file.opening().lstrip()
    begins = _SEPARATOR.match if opening.startswith("From ") else lambda _: False
    for start, lines in split_records(file, begins, "surrogateescape"):
        if data := _stored_message("".join(lines)):
            try:
                message = message_from_bytes(data)
                text = "\n".join(_texts(message, "utf-8" if is_wide else unnamed))
            except RecursionError:
                raise file.error("the message's parts are nested too deep.", start) from None
            garbled += _UNDECODED in text
            yield Document(text, _subject(message, unnamed))
    if garbled:
        file.warn(
            f"letters were lost in {counted(garbled, 'message')} with a wrong or unnamed encoding. "
            "Name the encoding of those that name none.",
            "encoding",
        )


def _stored_message(text: str) -> bytes:
    """Apple Mail puts a message's length before it, and its own notes after it."""
    if length := _LENGTH.match(text):
        stored = text[length.end() :].encode(errors="surrogateescape")
        return stored[: int(length[1])]
    return _PADDING.sub(r"\1", text).encode(errors="surrogateescape").lstrip()


def _subject(message: Message, encoding: str) -> str:
    raw = next((value for name, value in message.raw_items() if name.lower() == "subject"), "")
    text = " ".join(raw.encode(errors="surrogateescape").decode(encoding, "replace").split())
    return " ".join(policy.default.header_factory("subject", text).split())


def _texts(part: Message, unnamed: str) -> list[str]:
    """The text that a mail program would show, with forwarded messages and without attachments."""
    if part.is_multipart():
        found = [_texts(each, unnamed) for each in cast(list[Message], part.get_payload())]
        if part.get_content_subtype() == "alternative":  # The plainest comes first.
            return next(filter(None, found), [])
        return [text for texts in found for text in texts]
    kind = part.get_content_type()
    # Here "multipart" is a message whose boundary was lost.
    is_text = kind.startswith(("text/", "multipart/")) and not _DATA.search(kind)
    if not is_text or part.get_content_disposition() == "attachment":
        return []
    codec = codec_of_label(part.get_content_charset("").removeprefix("us-ascii")) or unnamed
    text = cast(bytes, part.get_payload(decode=True)).decode(codec, "replace").replace("\r\n", "\n")
    if kind == "text/html":
        text = HtmlText([text]).text
    elif str(part.get_param("format")).lower() == "flowed":
        text = _FLOWED.sub("" if str(part.get_param("delsp")).lower() == "yes" else " ", text)
    return [text] if text.strip() else []
