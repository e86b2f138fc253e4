"""Saying so when the system has no font for the work's language."""

from PySide6.QtGui import QFontDatabase

from rarevec.text.language import get_language
from rarevec_gui.state.notices import Level, Notice
from rarevec_gui.state.workspace import Workspace

_System = QFontDatabase.WritingSystem
_CJK = "Noto Sans CJK (on Debian and Ubuntu, the package fonts-noto-cjk)"
_NOTO = "Noto Sans (on Debian and Ubuntu, the package fonts-noto-core)"
_SCRIPTS = {
    "zh": (_System.SimplifiedChinese, _CJK),
    "ja": (_System.Japanese, _CJK),
    "ko": (_System.Korean, _CJK),
    "ar": (_System.Arabic, _NOTO),
    "bn": (_System.Bengali, _NOTO),
    "he": (_System.Hebrew, _NOTO),
    "hi": (_System.Devanagari, _NOTO),
    "ta": (_System.Tamil, _NOTO),
    "th": (_System.Thai, _NOTO),
}


def warn_of_missing_fonts(workspace: Workspace) -> None:
    checked: set[str] = set()

    def check() -> None:
        code = get_language(workspace.corpora.options.language).code
        if code in _SCRIPTS and code not in checked:
            checked.add(code)
            script, font = _SCRIPTS[code]
            if not QFontDatabase.families(script):
                text = (
                    f"This computer has no font for {QFontDatabase.writingSystemName(script)}, so "
                    f"words will show as boxes. Install {font}, and start RareVec again. Results "
                    "and exports are not affected."
                )
                workspace.notices.post(Notice(Level.WARNING, text))

    workspace.corpora.changed.connect(check)
