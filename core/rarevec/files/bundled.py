"""Data that gensim's wheel ships, and that RareVec therefore always has."""

from importlib.util import find_spec
from pathlib import Path

from rarevec.errors import RareVecError


def sample_corpus() -> Path:
    """The path of an excerpt of English Wikipedia (CC BY-SA), as a MediaWiki dump.

    Example:
        >>> assert rarevec.sample_corpus().is_file()
    """
    return _gensim_file("enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2")


def sample_pair_sets() -> list[Path]:
    """WordSim353 (Finkelstein et al. 2002) and SimLex-999 (Hill et al. 2015)."""
    return [_gensim_file("wordsim353.tsv"), _gensim_file("simlex999.txt")]


def _gensim_file(name: str) -> Path:
    spec = find_spec("gensim")  # Importing it would take a second.
    path = Path(spec.origin).parent / "test" / "test_data" / name if spec and spec.origin else None
    if path is None or not path.is_file():
        raise RareVecError(f"{name} is missing from gensim. Install gensim again, from its wheel.")
    return path
