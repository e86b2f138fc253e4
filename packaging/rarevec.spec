# PyInstaller's recipe for all three systems. packaging/build.py runs it.
import sys
from importlib.metadata import version
from pathlib import Path

from rarevec.launcher import installing

sys.path.insert(0, SPECPATH)
from notices import third_party_notices
from unused import is_unused

ROOT = Path(SPECPATH).parent
RESOURCES = ROOT / "resources" / "rarevec_resources"
ICON = str(RESOURCES / ("icon.icns" if sys.platform == "darwin" else "icon.ico"))

analysis = Analysis(
    [str(Path(SPECPATH, "start.py"))],
    hookspath=[str(Path(SPECPATH, "hooks"))],
    # libzim and readline are under the GPL. The others are optional imports that RareVec never meets.
    excludes=[
        *("libzim", "readline"),
        *("distributed", "huggingface_hub", "tkinter", "pytest", "setuptools", "pip"),
    ],
)
binaries, datas = (
    [entry for entry in entries if not is_unused(entry[0])]
    for entries in (analysis.binaries, analysis.datas)
)

beside = {
    "LICENSE.txt": (ROOT / "LICENSE").read_text("utf-8"),
    "THIRD-PARTY-LICENCES.txt": third_party_notices([*analysis.pure, *binaries, *datas]),
}
if sys.platform == "linux":
    # %k is this entry's own place, so the folder can be unpacked anywhere. A launcher that does not
    # give it has to be started in that folder.
    script = 'exec "$(dirname "${1#file://}")/rarevec-gui"'
    beside["RareVec.desktop"] = installing.desktop_entry(f"sh -c {installing.quoted(script)} sh %k")
    beside["rarevec-project.xml"] = installing.FILE_TYPE
    beside["rarevec.svg"] = (RESOURCES / "icon.svg").read_text("utf-8")

# This hook would import nltk, which takes seconds, at every start.
scripts = [script for script in analysis.scripts if script[0] != "pyi_rth_nltk"]
code = PYZ(analysis.pure)
programs = [
    EXE(
        code,
        scripts,
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else ICON,
        exclude_binaries=True,
    )
    for name, console in (("rarevec", True), ("rarevec-gui", False))
]
folder = COLLECT(*programs, binaries, datas, name="RareVec")
for name, text in beside.items():
    path = Path(folder.name, name)
    path.write_text(text, "utf-8")
    path.chmod(0o755 if path.suffix == ".desktop" else 0o644)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        [(name, str(Path(folder.name, name)), "DATA") for name in beside],
        name="RareVec.app",
        icon=ICON,
        bundle_identifier="rarevec.app",
        version=version("rarevec"),
        info_plist={
            "CFBundleExecutable": "rarevec-gui",
            "CFBundleDocumentTypes": installing.MACOS_DOCUMENT_TYPES,
        },
    )
