import pytest

from rarevec import read_vectors
from tests.adaptation.world import World

LICENCE = "https://creativecommons.org/licenses/by-sa/4.0/"


@pytest.fixture
def world(tmp_path, monkeypatch):
    """Its base stands in for the starter model."""
    world = World(tmp_path)
    starter = read_vectors(world.file)
    monkeypatch.setattr("rarevec.project.refs.load_starter", lambda *_: starter)
    return world


def test_adapt_and_update_name_the_licence_of_the_starters_rows(run, world):
    for command in ("adapt corpus.txt --project a.rarevec -o a.txt", "update a.rarevec -o b.txt"):
        status, output, told = run(command)
        assert (status, output, told.count(LICENCE)) == (0, "", 1)


@pytest.mark.parametrize(
    ("options", "holds_starter"),
    [("", False), ("--merge", True), ("{known}", True), ("--merge --vectors base.bin", False)],
)
def test_infer_names_it_only_if_the_file_holds_such_rows(run, world, write, options, holds_starter):
    write("notes.txt", " ".join(["zorvex", *world.topics[0]]))
    options = options.format(known=world.topics[0][0])
    status, _, told = run(f"infer zorvex --source notes.txt -o out.txt {options}")
    assert (status, LICENCE in told) == (0, holds_starter)
