"""What programs write in the place of a message."""

import re

_LONGEST_NOTICE = 80
"""Characters."""
_BRACKETED = re.compile(r"\[ ?[^][\s]+( [^][\s]+){,2} ?\]|<[^<>=\s]+( [^<>=\s]+){1,4}>")
# As WhatsApp, Slack and Messenger word them. Nothing else sets these apart from a message.
_SENTENCES = frozenset({
    "This message was deleted", "You deleted this message", "This message has been deleted",
    "Diese Nachricht wurde gelöscht", "Du hast diese Nachricht gelöscht",
    "Ce message a été supprimé", "Vous avez supprimé ce message",
    "Se eliminó este mensaje", "Eliminaste este mensaje",
    "Questo messaggio è stato eliminato", "Hai eliminato questo messaggio",
    "Mensagem apagada", "Esta mensagem foi apagada",
    "Dit bericht is verwijderd", "U hebt dit bericht verwijderd",
    "Missed voice call", "Missed video call", "Liked a message",
})  # fmt: skip
_ENDINGS = (" sent an attachment", " has joined the channel", " has left the channel")


def is_notice(text: str) -> bool:
    """Whether all of `text` is a mark such as "[deleted]" or "<Media omitted>"."""
    if len(text) > _LONGEST_NOTICE or not (text := text.strip()):
        return False
    if text[0] in "[<":
        return bool(_BRACKETED.fullmatch(text))
    text = text.removesuffix(".")
    is_reaction = text.endswith(" to your message") and "eacted " in text
    return is_reaction or text in _SENTENCES or text.endswith(_ENDINGS)
