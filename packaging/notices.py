"""The licences of everything that is frozen into the app, gathered from where each part came."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata, resources
from pathlib import Path

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_TEXTS = Path(__file__).parent / "licences"
_SAMPLE = (
    "An excerpt of English Wikipedia (https://en.wikipedia.org/), by its contributors, under "
    "CC BY-SA 3.0 (https://creativecommons.org/licenses/by-sa/3.0/)."
)
# These licences ask that whoever gets the app is told where the package's source is.
_COPYLEFT = re.compile(r"\b(L?GPL|MPL|General Public|Mozilla)\b")
_SOURCE_LABELS = ("source", "source code", "repository")
_QT = (
    "Qt and PySide6 are used under the GNU LGPL, version 3, which follows. They are the unchanged "
    "shared libraries in the PySide6 folder of this app, and you may replace them. Their source "
    "is at https://download.qt.io/official_releases/."
)


def third_party_notices(entries: Iterable[tuple[str, str | None, str]]) -> str:
    """`entries` are PyInstaller's: a name in the app, the file that it came from, and a kind."""
    files = {Path(source) for _, source, _ in entries if source and Path(source).is_absolute()}
    of_qt = (_TEXTS / name for name in ("LGPL-3.0.txt", "GPL-3.0.txt"))
    shipped = resources.files("rarevec_resources")
    sections = {
        "The starter models": (shipped / "STARTER.md").read_text("utf-8"),
        "WordNet": (shipped / "WORDNET-LICENCE.txt").read_text("utf-8"),
        "The sample": _SAMPLE,
        f"Python {sys.version.split()[0]}": _python_licence(),
        **dict(sorted(_of_packages(files))),
        **dict(sorted(_of_system_libraries(files))),
        "Qt": "\n\n".join([_QT, *map(_read, of_qt)]),
    }
    return "\n\n".join(f"{'=' * 79}\n{title}\n\n{text.strip()}" for title, text in sections.items())


def _python_licence() -> str:
    places = (
        Path(folder, "LICENSE.txt") for folder in (sysconfig.get_path("stdlib"), sys.base_prefix)
    )
    return _read(next(filter(Path.is_file, places)))


def _of_packages(files: set[Path]) -> Iterator[tuple[str, str]]:
    for package in metadata.distributions():
        owned = [Path(str(file.locate())) for file in package.files or ()]
        if package.name != "rarevec" and not files.isdisjoint(owned):
            facts = package.metadata
            names = [
                *(facts.get_all("License-Expression") or facts.get_all("License") or ()),
                *(line for line in facts.get_all("Classifier", []) if line.startswith("License")),
            ]
            texts = [_read(path) for path in owned if _is_licence(path)]
            if not texts and "Apache" in " ".join(names):  # The wheel of tokenizers has no copy.
                texts = [_read(_TEXTS / "Apache-2.0.txt")]
            source = [_source_notice(package)] if _COPYLEFT.search(" ".join(names)) else []
            yield f"{package.name} {package.version}", "\n\n".join([*names, *source, *texts])


def _source_notice(package: metadata.Distribution) -> str:
    links = (link.split(", ", 1) for link in package.metadata.get_all("Project-URL", []))
    places = [address for label, address in links if label.lower() in _SOURCE_LABELS]
    return (
        f"This app holds {package.name} {package.version} unchanged. Its source is at "
        f"{places[0] if places else package.metadata['Home-page']}."
    )


def _is_licence(path: Path) -> bool:
    in_folder = "licenses" in path.parts and path.is_file()
    return in_folder or (
        bool(_LICENCE_FILE.match(path.name)) and path.suffix not in (".py", ".pyc")
    )


def _of_system_libraries(files: set[Path]) -> Iterator[tuple[str, str]]:
    """PyInstaller also takes libraries of the system, such as those that Qt needs for X."""
    libraries = [f"*/{path.name}" for path in files if re.match(r"(/usr)?/lib.*\.so", str(path))]
    if sys.platform == "linux" and shutil.which("dpkg-query"):
        found = subprocess.run(["dpkg-query", "-S", *libraries], capture_output=True, text=True)
        for package in {line.partition(":")[0] for line in found.stdout.splitlines()}:
            if (path := Path("/usr/share/doc", package, "copyright")).is_file():
                yield f"{package} (a library of the system)", _read(path)


def _read(path: Path) -> str:
    return path.read_text("utf-8", "replace")
