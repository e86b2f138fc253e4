"""The light and the dark look."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from importlib.resources import files
from string import Template

from PySide6.QtCore import QDir, QObject, Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    stripe: str
    sidebar: str
    border: str
    text: str
    muted: str
    accent: str
    on_accent: str
    ticked: str
    selection: str
    done: str
    warning: str
    error: str


LIGHT = Colours(
    window="#f5f6f8", surface="#ffffff", stripe="#f6f8fa", sidebar="#e8ebef", border="#ccd2da",
    text="#1c2128", muted="#636c78", accent="#1769aa", on_accent="#ffffff", ticked="#1769aa",
    selection="#cfe4f7", done="#dcf1e4", warning="#fdf0cd", error="#fbdfdc",
)  # fmt: skip
DARK = Colours(
    window="#23272e", surface="#1a1d23", stripe="#1f232a", sidebar="#1a1d23", border="#3d444f",
    text="#e3e7ec", muted="#949eab", accent="#62b0ee", on_accent="#0e1620", ticked="#2f7fc1",
    selection="#27466a", done="#1d3d2c", warning="#4a3c14", error="#542826",
)  # fmt: skip

_STYLE_SHEET = Template((files("rarevec_resources") / "window.qss").read_text("utf-8"))


def application_icon() -> QIcon:
    return QIcon(_resource("icon.svg"))


def _resource(name: str) -> str:
    """With forward slashes, since a style sheet takes a backslash for an escape."""
    return QDir.fromNativeSeparators(str(files("rarevec_resources") / name))


class Theme(QObject):
    """Follows the system's scheme until the user chooses one."""

    def __init__(self, application: QApplication) -> None:
        super().__init__(application)
        self._application = application
        self._chosen: Colours | None = None
        self._is_aside = False
        application.setStyle("Fusion")
        application.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def choose(self, colours: Colours | None) -> None:
        if colours != self._chosen:
            self._chosen = colours
            self._apply()

    @contextmanager
    def set_aside(self) -> Iterator[None]:
        """Build widgets in this block. Qt restyles a widget each time it gets another ancestor."""
        self._is_aside = True
        self._application.setStyleSheet("")
        try:
            yield
        finally:
            self._is_aside = False
            self._apply()

    def _apply(self) -> None:
        if self._is_aside:
            return
        is_dark = self._application.styleHints().colorScheme() == Qt.ColorScheme.Dark
        colours = self._chosen or (DARK if is_dark else LIGHT)
        self._application.setPalette(_palette(colours))
        sheet = _STYLE_SHEET.substitute(asdict(colours), tick=_resource("tick.svg"))
        self._application.setStyleSheet(sheet)


def _palette(colours: Colours) -> QPalette:
    role, palette = QPalette.ColorRole, QPalette(QColor(colours.window), QColor(colours.window))
    text_roles = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for colour, roles in (
        (colours.surface, (role.Base, role.ToolTipBase)),
        (colours.stripe, (role.AlternateBase,)),
        (colours.border, (role.Mid,)),
        (colours.text, text_roles),
        (colours.muted, (role.PlaceholderText,)),
        (colours.accent, (role.Highlight, role.Accent, role.Link)),
        (colours.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in text_roles:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.muted))
    return palette
