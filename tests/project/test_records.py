"""The stored records cannot change unnoticed. A change needs a new version and a migration."""

import json
from pathlib import Path

import msgspec

from rarevec.project.records import RECORDS
from rarevec.project.storage import FORMAT_VERSION

FIXTURES = Path(__file__).parents[1] / "fixtures"


def present_schema():
    """As JSON Schema, without the docstrings, which are free to change."""

    def bare(value):
        if not isinstance(value, dict):
            return value
        if value.get("uniqueItems") and value.get("default"):
            value["default"] = sorted(value["default"])  # A set's order follows the hash seed.
        prose = [key for key in ("description", "title") if isinstance(value.get(key), str)]
        return {key: bare(each) for key, each in value.items() if key not in prose}

    parts, classes = msgspec.json.schema_components(RECORDS.values())
    return json.loads(
        json.dumps(bare({"parts": dict(zip(RECORDS, parts, strict=True)), "$defs": classes}))
    )


def test_the_records_are_those_of_their_version():
    kept = FIXTURES / f"project-{FORMAT_VERSION}.schema.json"
    assert present_schema() == json.loads(kept.read_bytes())
