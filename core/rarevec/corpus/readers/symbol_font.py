"""The Symbol font, which shows Greek letters and signs at the codes of Latin letters."""

from string import ascii_letters

_GREEK = "αβχδεφγηιφκλμνοπθρστυπωξψζΑΒΧΔΕΦΓΗΙθΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ"
_SIGNS = {0xA2: "′", 0xA3: "≤", 0xAE: "→", 0xB0: "°", 0xB1: "±", 0xB3: "≥", 0xB4: "×", 0xB7: "•"}
_SHOWN = (
    {code: chr(code) if code < 0x7F else " " for code in range(0x20, 0x100)}
    | dict(zip(map(ord, ascii_letters), _GREEK, strict=True))
    | _SIGNS
)
_PRIVATE_OFFSET = 0xF000
"""Office keeps a symbol font's characters so far above their codes."""
_PRIVATE = {code + _PRIVATE_OFFSET: sign for code, sign in _SHOWN.items()}
_ALL = _SHOWN | _PRIVATE


def is_symbol_font(name: str | None) -> bool:
    """A PDF puts a tag before the name, and OpenDocument a number after it."""
    plain = (name or "").rpartition("+")[2].strip("' ").rstrip("0123456789")
    return plain.lower() in ("symbol", "symbolmt")


def from_symbol_font(text: str) -> str:
    return text.translate(_ALL)


def from_private_symbols(text: str) -> str:
    """For text in which only the private codes are in that font."""
    return text.translate(_PRIVATE)
