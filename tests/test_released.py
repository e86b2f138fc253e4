"""What the released README and manual show keeps working. `fixtures/promised` has a copy of it."""

import enum
import inspect
import re
import typing
from pathlib import Path

import pytest
import typer.main

import rarevec
from rarevec.cli.main import app
from tests.manual import PAGES, blocks, run_examples, write_example_files

PROMISED = Path(__file__).parent / "fixtures" / "promised"


def rows(name):
    return [line.split() for line in (PROMISED / name).read_text("utf-8").splitlines()]


def test_the_examples_are_still_in_the_manual_or_run(write, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_example_files(write)
    tested = [blocks(page.read_text("utf-8"), "python") for page in PAGES]
    pages = re.split(r"^# \S+\.md$", (PROMISED / "examples.md").read_text("utf-8"), flags=re.M)[1:]
    assert len(pages) == 3
    for examples in (blocks(page, "python") for page in pages):
        # An example may use what the earlier ones of its page made.
        if not any(set(examples) <= set(present) for present in tested):
            run_examples(examples, capsys)


def test_the_names_have_their_attributes_and_parameters():
    table = rarevec.Vectors(["a"], [[1.0]])
    instances = {"Vectors": table, "Overlay": rarevec.overlay(table, [])}
    for name, *members in rows("names.txt"):
        assert name in rarevec.__all__
        public = getattr(rarevec, name)
        for member in members:
            if member.endswith("="):
                assert member[:-1] in inspect.signature(public).parameters, (name, member)
            else:
                fields = getattr(public, "__annotations__", ())
                assert member in (*dir(instances.get(name, public)), *fields), (name, member)


@pytest.mark.parametrize("row", rows("commands.txt"), ids=lambda row: row[0])
def test_a_command_takes_its_flags_and_their_choices(row):
    name, *flags = row
    command = typer.main.get_command(app).commands[name]
    options = {
        spelling: option
        for option in command.params
        for spelling in (*option.opts, *option.secondary_opts)
    }
    for flag in flags:
        spelling, takes_value, choices = flag.partition("=")
        assert options[spelling].is_flag != bool(takes_value), flag
        annotation = options[spelling].type_descriptor.annotation
        assert set(filter(None, choices.split(","))) <= choices_of(annotation), flag


def choices_of(annotation):
    if isinstance(annotation, enum.EnumType):
        return {member.value for member in annotation}
    return {value for inner in typing.get_args(annotation) for value in choices_of(inner)}
