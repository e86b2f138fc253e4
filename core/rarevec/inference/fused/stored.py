"""Keeping in the cache what takes seconds to compute from the spellings of a large base."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rarevec.errors import FileError
from rarevec.files.cache import cache_entry, fingerprint, store_file

Arrays: TypeAlias = dict[str, NDArray[Any]]

_FEWEST_WORDS = 20_000


def stored_arrays(
    name: str, words: Sequence[str], make: Callable[[Sequence[str]], Arrays]
) -> Arrays:
    """`make(words)`. Give it another `name` whenever `make` changes."""
    if len(words) < _FEWEST_WORDS:
        return make(words)
    digest = hashlib.sha256("\0".join(words).encode(errors="surrogatepass")).hexdigest()
    file_name = f"{fingerprint(name, digest)}.npz"
    # A damaged archive can raise nearly anything, and the remedy is always to make it again.
    with suppress(Exception), cache_entry("fits", file_name).open("rb") as file:
        return dict(np.load(file))
    arrays: dict[str, Any] = make(words)
    with suppress(FileError):
        store_file(cache_entry("fits", file_name), partial(np.savez, allow_pickle=False, **arrays))
    return arrays
