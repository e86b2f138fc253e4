"""The light and the dark look."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from importlib.resources import files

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

_STYLE_SHEET = """
QLabel[role="title"] {{ font-size: 15pt; font-weight: 600; }}
QLabel[role="section"] {{ font-weight: 600; }}
QLabel[role="muted"] {{ color: {muted}; }}
QLabel[role="caution"] {{ background: {warning}; border-radius: 4px; padding: 3px 8px; }}
QPushButton {{
    padding: 5px 14px; border: 1px solid {border}; border-radius: 4px; background: {surface};
}}
QPushButton:hover, QPushButton:focus {{ border-color: {accent}; }}
QPushButton:pressed, QPushButton:checked {{ background: {border}; }}
QPushButton[role="primary"] {{
    background: {accent}; color: {on_accent}; border-color: {accent}; font-weight: 600;
}}
QPushButton[role="primary"]:hover, QPushButton[role="primary"]:focus {{ border-color: {text}; }}
QPushButton[role="link"] {{
    background: transparent; color: {accent}; border-color: transparent; padding: 3px 8px;
}}
QPushButton[role="link"]:hover, QPushButton[role="link"]:focus {{ border-color: {accent}; }}
QPushButton:disabled {{ background: {window}; color: {muted}; border-color: {border}; }}
QStatusBar {{ background: {sidebar}; border-top: 1px solid {border}; }}
QStatusBar::item {{ border: none; }}
QStatusBar QPushButton {{ padding: 1px 10px; }}
QProgressBar {{ background: {border}; border: none; border-radius: 3px; max-height: 7px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
QTableView, QTextEdit, QPlainTextEdit, QGraphicsView {{ border: 1px solid {border}; }}
QTableView::item {{ padding: 0 5px; border: none; }}
QTableView::item:selected {{ background: {selection}; color: {text}; }}
QAbstractItemView::indicator, QCheckBox::indicator {{
    width: 12px; height: 12px; border: 1px solid {muted}; border-radius: 3px; background: {surface};
}}
QAbstractItemView::indicator:checked, QCheckBox::indicator:checked {{
    background: {ticked}; border-color: {ticked}; image: url("{tick}");
}}
QCheckBox::indicator:checked:disabled {{ background: {border}; border-color: {border}; }}
QCheckBox::indicator:focus {{ border-color: {text}; }}
QRadioButton::indicator {{
    width: 12px; height: 12px; border: 1px solid {muted}; border-radius: 7px; background: {surface};
}}
QRadioButton::indicator:checked {{ width: 6px; height: 6px; border: 4px solid {accent}; }}
QSlider::groove {{ height: 4px; border-radius: 2px; background: {border}; }}
QSlider::handle {{ width: 14px; margin: -5px 0; border-radius: 7px; background: {accent}; }}
QSlider::handle:focus {{ background: {text}; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QHeaderView::section {{
    background: {window}; color: {muted}; padding: 4px 8px;
    border: none; border-bottom: 1px solid {border};
}}
QLineEdit[role="entry"] {{
    padding: 4px; border: 1px solid {border}; border-radius: 4px; background: {surface};
}}
QLineEdit[role="entry"]:focus {{ border-color: {accent}; }}
QTabBar::tab:focus {{ background: {selection}; }}
QTabWidget::pane {{ border: none; border-top: 1px solid {border}; }}
QTabBar::tab {{ padding: 6px 14px; color: {muted}; border-bottom: 2px solid transparent; }}
QTabBar::tab:selected {{ color: {text}; border-bottom-color: {accent}; }}
QSplitter::handle {{ background: transparent; }}
#sidebar {{
    background: {sidebar}; border: none; border-right: 1px solid {border};
    padding: 8px 6px; outline: none; font-size: 11pt;
}}
#sidebar::item {{ padding: 9px 8px; border-radius: 5px; }}
#sidebar::item:hover {{ background: {border}; }}
#sidebar::item:selected {{ background: {accent}; color: {on_accent}; }}
#ticks {{ background: {window}; border: none; }}
#ticks::item {{ padding: 2px 4px 2px 0; }}
#placeholder {{ border: 1px dashed {border}; border-radius: 8px; }}
#tile {{ background: {surface}; border: 1px solid {border}; border-radius: 6px; }}
#jobs {{ background: {surface}; border: 1px solid {border}; }}
#question {{ background: {selection}; }}
#done {{ background: {done}; }}
#warning {{ background: {warning}; }}
#error {{ background: {error}; }}
"""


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
        sheet = _STYLE_SHEET.format(**asdict(colours), tick=_resource("tick.svg"))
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
