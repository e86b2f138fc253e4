"""The prose in a cell or a field, which programs store escaped, marked up and with ids."""

import ast
import json
import re
import warnings
from contextlib import suppress

from rarevec.corpus.readers.markup import without_markup
from rarevec.corpus.readers.rich_text import tree_text
from rarevec.corpus.readers.typed import decoded_again, without_italics
from rarevec.files.left_out import Extra
from rarevec.files.reading import InputFile

_STORED_STARTS = ('{"', '[{"', '"', "b'", 'b"')
_BYTES = re.compile(r"""b'(?:[^'\\\n]|\\.)*+'|b"(?:[^"\\\n]|\\.)*+\"""")
_MENTION = re.compile(
    r"""
    < (?: @[!&]? | \# ) [A-Z0-9]{6,}+ (?:\|[^<>\n]*+)? >                # Slack, Discord
    | <! (?: here | channel | everyone | subteam\^\w++ ) (?:\|[^<>\n]*+)? >
    | <at\ id=[^<>]*+> [^<>]*+ </at>                                    # Teams
    | \[~ [\w:.@-]++ \]                                                 # Jira
    """,
    re.VERBOSE,
)
_LINE_MARK = re.compile(r"\n(?:h[1-6]|bq)\. ")
"""Jira's headings and quotations."""
_ADDRESS = r"(?:https?://|mailto:)"
# A text that has the first part may have markup, of which only the group is shown.
_MARKUP = tuple(
    (sign, re.compile(pattern))
    for sign, pattern in (
        # Slack's links, and Discord's own emoji.
        ("<", rf"<(?:{_ADDRESS}[^\s<>|]++\|([^<>\n]++)|a?:\w++:\d++)>"),
        # Jira's macros, pictures, links and attachments.
        (
            "{",
            r"\{(?:code|noformat|panel|quote|color|anchor|expand|info|note|tip|warning|toc)"
            r"(?::(?:(?:[^{}\n]*?\|)?title=([^{}|\n]*+))?[^{}\n]*+)?\}",
        ),
        ("!", r"!(?<!\w!)[^\s!|][^!|\n]{,200}\.(?i:png|jpe?g|gif|svg|bmp|mp4)(?:\|[^!\n]*+)?!()"),
        ("[", rf"\[(?:([^][|\n]*+)\|{_ADDRESS}[^][\n]*+|\^[^][\n]+\.\w{{2,5}})\]"),
        # BBCode.
        (
            "[/",
            r"(?i)\[(?:img\][^][]*+\[/img|/?(?:[biu]|url|quote|code|color|size|font|list|spoiler)"
            r"(?:[= ][^][\n]*+)?)\]()",
        ),
    )
)


def cell_text(file: InputFile, text: str) -> str:
    """Most cells have none of this, so each step is behind a test that takes almost no time."""
    if text.startswith(_STORED_STARTS):
        text = _unquoted(text)
    if not text.isascii():
        text = decoded_again(text)
    if "<" in text or "[" in text or "{" in text or "!" in text:
        text = _without_typed_markup(file, text)
    if text.startswith(("h", "bq. ")) or ("\n" in text and _LINE_MARK.search(text)):
        text = _LINE_MARK.sub("\n", f"\n{text}")[1:]
    if "<" in text or "&" in text:
        text = without_markup(text)
    return without_italics(text) if "_" in text else text


def _without_typed_markup(file: InputFile, text: str) -> str:
    def mentioned(mention: re.Match[str]) -> str:
        return " " if file.leaves_out(Extra.SENDERS, mention[0]) else mention[0]

    if "<" in text or "[~" in text:
        text = _MENTION.sub(mentioned, text)
    for sign, markup in _MARKUP:
        if sign in text:
            text = markup.sub(r" \1 ", text)
    return text


def _unquoted(text: str) -> str:
    """Text that was stored as JSON, or as Python prints bytes, before it was put in its cell."""
    with suppress(ValueError, SyntaxError, RecursionError):
        if _BYTES.fullmatch(text):
            with warnings.catch_warnings(action="ignore"):  # Of an unknown escape, which stays.
                return str(ast.literal_eval(text).decode())
        if "\\" in text or not text.startswith('"'):
            return tree_text(json.loads(text)).encode(errors="replace").decode() or text
    return text
