"""Opening a lexicon from the way in which a user names it."""

from dataclasses import replace
from pathlib import Path

from rarevec.errors import FileError
from rarevec.files.cache import fingerprint
from rarevec.files.paths import file_state
from rarevec.files.reading import AnyPath, ReadOptions, open_chosen, open_input
from rarevec.lexicons.cilin import is_cilin, read_cilin
from rarevec.lexicons.lexicon import Lexicon, NoLexicon
from rarevec.lexicons.listed import ListedDictionary
from rarevec.lexicons.mesh import is_mesh, read_mesh
from rarevec.lexicons.sense_table import read_sense_table
from rarevec.lexicons.wordnet import load_wordnet
from rarevec.monitor import Monitor

_latest: dict[str, Lexicon] = {}
"""One entry. A file is often both the lexicon and a source, and MeSH takes long to read."""


def open_lexicon(
    lexicon: AnyPath, *, options: ReadOptions | None = None, monitor: Monitor | None = None
) -> Lexicon:
    """Open "wordnet", "none", or a file: MeSH, Tongyici Cilin, or a table of sense counts."""
    options, monitor = options or ReadOptions(), monitor or Monitor()
    if lexicon == "none":
        return NoLexicon()
    if lexicon == "wordnet":
        return load_wordnet(monitor)
    path = Path(lexicon)
    identity = fingerprint(str(path.resolve()), file_state(path), options.encoding, options.member)
    if (opened := _latest.get(identity)) is None:
        opened = _read(path, identity, options, monitor)
        _latest.clear()
        _latest[identity] = opened
    return opened


def looks_like_lexicon(head: bytes) -> bool:
    """Whether a file begins as MeSH or Cilin does. A table of counts cannot be told by its look."""
    return is_mesh(head) or is_cilin(head)


def holds_dictionary(path: Path, options: ReadOptions) -> bool:
    """Whether `path` is MeSH or Cilin, or an archive that begins with one of them."""
    try:
        with open_input(path, options) as file:
            if not file.is_archive:
                return looks_like_lexicon(file.head)
            members = file.members()
            with file.open(next(members)) as member:
                return looks_like_lexicon(member.head)
    except (FileError, StopIteration):  # A folder, say. The next reader names any real fault.
        return False


def _read(path: Path, identity: str, options: ReadOptions, monitor: Monitor) -> Lexicon:
    told = monitor
    if holds_dictionary(path, options):
        # Cilin is published in GB18030, so that is no news. MeSH declares its own encoding.
        options, told = replace(options, language="zh"), Monitor(on_warning=lambda _: None)
    with open_chosen(path, options, told, lambda file: looks_like_lexicon(file.head)) as file:
        if not looks_like_lexicon(file.head):
            return read_sense_table(file)
        name, read = ("MeSH", read_mesh) if is_mesh(file.head) else ("Cilin", read_cilin)
        if not (dictionary := ListedDictionary(name, identity, read(file, monitor))):
            raise FileError(path, f"this copy of {name} has no words. Download it again.")
    return dictionary
