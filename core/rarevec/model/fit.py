"""The weights by which fused inference adds up the clues to a word, as they are stored."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np

from rarevec.vectors.arrays import Doubles, Floats

FORMAT_VERSION = 2
"""Raise it when the stored arrays or the way of fitting change."""

PROVIDER_VERSIONS = {"hits": 2, "keywords": 1, "ngrams": 2, "relatives": 1, "parts": 2, "typos": 1}
"""Of each provider in `inference/fused/`. Raise one when its clues or their features change:
earlier weights for it are then not used, and every model has another fingerprint."""

USUAL_LOG_ODDS = (-2.35, 6.46, -1.62)
"""Of being right: a constant, and the coefficients of the expected cosine and of the share of
contexts and titles. They were fitted on the starter, to 4,000 hidden words and to 1,350 invented
names in three corpora. They serve for a stored fit that has none, and bound those of any other."""
_THRESHOLDS = (0.55, 0.68)
"""No longer read. They are part of the starter's fingerprint, which saved projects hold."""

Rules: TypeAlias = dict[str, dict[str, float]]
"""For each affix, what may replace it and how reliably. A suffix is "-ing" and a prefix "^un-"."""


@dataclass(frozen=True, eq=False)
class Fit:
    """Everything that is fitted to one base. The arrays have a row for each name in `kinds`."""

    providers: Mapping[str, int]
    """The version of each provider whose clues it has weights for."""
    kinds: Sequence[str]
    rules: Rules
    maps: Floats
    """From a clue's direction to the word's (à la carte: Khodak et al. 2018)."""
    gates: Doubles
    """The coefficients of the logarithm of a clue's weight."""
    calibration: Doubles
    """The coefficients of a clue's expected cosine to the true direction."""
    log_odds: Sequence[float]
    """The coefficients of the chance that a vector is right, as in `USUAL_LOG_ODDS`."""
    failures: tuple[str, ...] = ()
    """Why a source could not answer during fitting. Such a fit must not be kept."""

    @cached_property
    def fingerprint(self) -> str:
        arrays = map(np.asarray, self.to_arrays().values())
        return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()

    @cached_property
    def shortening_rules(self) -> Rules:
        """Those of the rules that make a word shorter."""
        return {
            affix: {other: trust for other, trust in own.items() if len(other) < len(affix)}
            for affix, own in self.rules.items()
        }

    def to_arrays(self) -> dict[str, Any]:
        return {
            "fusion_version": FORMAT_VERSION,
            "names": json.dumps({"providers": self.providers, "kinds": self.kinds}),
            "rules": np.frombuffer(json.dumps(self.rules).encode(), np.uint8),
            "maps": self.maps.astype(np.float16),
            "gates": self.gates,
            "calibration": self.calibration,
            "thresholds": _THRESHOLDS,
            **({} if tuple(self.log_odds) == USUAL_LOG_ODDS else {"log_odds": self.log_odds}),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any], maps: Floats | None = None) -> Self:
        """`maps` are for arrays that were stored without."""
        if (version := arrays["fusion_version"]) != FORMAT_VERSION:
            raise ValueError(f"its fit has the unknown version {version}")
        return cls(
            **json.loads(str(arrays["names"])),
            rules=json.loads(arrays["rules"].tobytes()),
            maps=arrays["maps"].astype(np.float32) if maps is None else maps,
            gates=arrays["gates"],
            calibration=arrays["calibration"],
            log_odds=np.asarray(arrays.get("log_odds", USUAL_LOG_ODDS)).tolist(),
        )
