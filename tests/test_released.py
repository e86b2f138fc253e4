"""A program or a script that was written for a release keeps working."""

import json
from pathlib import Path

import pytest

from tests.released import interface

RELEASES = sorted(Path(__file__).parent.glob("fixtures/*/interface.json"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.parent.name)
def released(request):
    # An inferrer that is given no source now searches the glossary. `sources=()` is as it was.
    stored = json.loads(request.param.read_bytes().replace(b'"sources=()"', b'"sources=None"'))
    # A language that is not named is now recognised.
    options = stored["classes"]["ReadOptions"]["__init__"]
    options[options.index("language='en'")] = "language=None"
    for flags in stored["commands"].values():
        flags.get("--language", {})["default"] = None
    return stored


@pytest.fixture(scope="module")
def now():
    return json.loads(json.dumps(interface()))


def breaks(old, new):
    """Whether a call that suited the parameters `old` may fail, or mean another thing, now."""

    def placed(parameters):
        return [
            each.partition("=")[0] for each in [*parameters, "*"][: [*parameters, "*"].index("*")]
        ]

    made_optional = {each.partition("=")[0] for each in new}
    lost = set(old) - set(new) - made_optional - {"*"}
    required = {each for each in new if "=" not in each} - set(old) - {"*"}
    return bool(lost or required) or placed(new)[: len(placed(old))] != placed(old)


@pytest.mark.parametrize(
    ("new", "is_break"),
    [
        ("a b=1 * c=2", False),
        ("a=0 b=1 d=3 c=2", False),
        ("a * b=1 c=2", True),
        ("a b=2 * c=2", True),
        ("a d=3 b=1 * c=2", True),
        ("a b=1 * c=2 d", True),
        ("a b=1", True),
    ],
)
def test_what_counts_as_a_break(new, is_break):
    assert breaks(["a", "b=1", "*", "c=2"], new.split()) == is_break


def test_functions(released, now):
    for name, parameters in released["functions"].items():
        assert not breaks(parameters, now["functions"][name]), name


def test_classes(released, now):
    for name, members in released["classes"].items():
        assert set(released["bases"][name]) <= set(now["bases"][name])
        for member, old in members.items():
            new = now["classes"][name][member]
            assert not breaks(old, new) if isinstance(old, list) else old == new, (name, member)


def test_commands(released, now):
    for command, flags in released["commands"].items():
        present = now["commands"][command]
        for name, old in flags.items():
            new = present[name]
            for field in ("spellings", "choices"):
                assert set(old[field]) <= set(new[field]), (command, name)
            for field in ("takes", "repeats", "default"):
                assert old[field] == new[field], (command, name)
        required = {name for name, flag in present.items() if flag["required"]}
        assert all(name in flags and flags[name]["required"] for name in required), command
        arguments = [[name for name in each if name[0] != "-"] for each in (flags, present)]
        assert arguments[0] == arguments[1]
