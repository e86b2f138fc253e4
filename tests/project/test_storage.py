import dataclasses
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from rarevec import CancelledError, Edits, FileError, Monitor, Project, Status, Vectors
from rarevec.file_kinds import FileKind, identify
from rarevec.inference.evidence import WordEvidence
from rarevec.project import parts, storage
from rarevec.project.contents import Work
from rarevec.project.loader import Loader
from rarevec.project.refs import BaseRef
from rarevec.project.storage import read_project, update_project, write_project
from rarevec.project.word_list import word_digest
from tests.project.records import execute, tamper

FIXTURE = Path(__file__).parents[1] / "fixtures" / "version-1.rarevec"


def laid_bare(value):
    """Nested tuples that are equal only if the types and the values are."""
    if isinstance(value, Vectors):
        return laid_bare((value.words, value.matrix, value.counts))
    if isinstance(value, WordEvidence):
        return value.body
    if isinstance(value, Loader):
        return None
    if dataclasses.is_dataclass(value):
        fields = [getattr(value, field.name) for field in dataclasses.fields(value)]
        return type(value), laid_bare(fields)
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, dict):
        return {key: laid_bare(each) for key, each in value.items()}
    if isinstance(value, tuple | list):
        return type(value), [laid_bare(each) for each in value]
    return type(value), value


def stored_part(project):
    """Without what is worked out afresh on saving or on opening."""
    recipe = project.setup.recipe
    base = replace(recipe.base, vectors_fingerprint="", fingerprint="")
    setup = replace(project.setup, recipe=replace(recipe, base=base))
    setup = setup.with_each_file(lambda file: replace(file, path=Path(file.path.name)))
    return laid_bare(replace(project, setup=setup, places=(), file=None))


def reread(path):
    return stored_part(read_project(path, Monitor()))


@pytest.fixture
def project(project):
    return replace(project._state.contents(Monitor()), suggested=["=1+1"], selected="warfarin")


@pytest.fixture
def saved(project, tmp_path):
    write_project(project, path := tmp_path / "work" / "a? #1%20.rarevec", Monitor())
    return path


def with_tables(project, base, waiting=None):
    recipe = replace(project.setup.recipe, base=base or BaseRef())
    return replace(project, setup=replace(project.setup, recipe=recipe, waiting=waiting))


def test_everything_comes_back_exactly(project, saved):
    assert project.work["warfarin"].senses[0].fine_tuning.moves
    assert reread(saved) == stored_part(project)


def test_each_sense_of_a_word_has_its_own_vector_and_evidence(project, tmp_path):
    work = project.work["warfarin"]
    second = replace(work.senses[0], sense=1, vector=-work.senses[0].vector)
    project = replace(project, work={"warfarin": replace(work, senses=(*work.senses, second))})
    write_project(project, path := tmp_path / "work" / "senses.rarevec", Monitor())
    Project.open(path).save()
    whole, own = read_project(path, Monitor()).work["warfarin"].senses
    assert (own.sense, own.related) == (1, whole.related)
    np.testing.assert_array_equal(own.vector, -whole.vector)


def test_a_project_is_recognised_under_any_name(saved):
    assert identify(saved.rename(saved.with_name("copy.txt"))) == FileKind.PROJECT


def test_a_file_of_the_first_version_still_opens():
    project = read_project(FIXTURE, Monitor())
    work = project.work["warfarin"]
    [result] = work.senses
    assert project.words == ["warfarin", "=1+1", "xqzt"]
    assert (project.suggested, project.dismissed) == (["xqzt"], [word_digest("daily")])
    assert (work.edits.added_words, work.edits.definition) == (("血液",), "a dose")
    assert result.status == Status.INFERRED
    assert {read.hit for read in result.hits if read.dropped} == work.edits.excluded_hits
    assert result.related[0].word == "dose"
    np.testing.assert_allclose(result.fine_tuning.path()[-1], result.vector)
    assert project.setup.recipe.base.model.counts.tolist() == [6, 5, 4, 3, 2, 1]
    assert [place.relative for place in project.places] == ["texts/notes.jsonl"]


def test_a_series_of_updates_gives_what_saving_afresh_would(project, saved, base, monkeypatch):
    monkeypatch.setattr(parts, "_WORDS_PER_ROW", 2)
    rng, trained = random.Random(0), BaseRef.trained(base, "mine")
    tables = [None, trained, replace(trained, is_exported=True)]
    tables.append(BaseRef.trained(Vectors(base.words[:3], base.matrix[:3]), "mine"))
    for _ in range(25):
        words = rng.sample(["a", "b", "\udc80", "c d", "é"], rng.randrange(6))
        work = {word: Work(Edits(definition=rng.choice("xy"))) for word in words[::2]}
        changed = with_tables(replace(project, words=words, work=work), *rng.choices(tables, k=2))
        update_project(changed, saved, project, Monitor())
        project = changed
        assert reread(saved) == stored_part(project)


class Impatient(Monitor):
    def __init__(self, checks):
        super().__init__()
        self.checks = checks

    def check(self):
        self.checks -= 1
        if self.checks < 0:
            raise CancelledError


@pytest.mark.parametrize("checks", [0, 3, 5])
def test_a_save_that_is_cut_short_leaves_the_earlier_one(project, saved, checks):
    other = replace(project, words=["a"], suggested=[], work={"a": Work(Edits())})
    other = with_tables(other, None)
    with pytest.raises(CancelledError):
        write_project(other, saved, Impatient(checks))
    with pytest.raises(CancelledError):
        update_project(other, saved, project, Impatient(checks))
    assert reread(saved) == stored_part(project)
    assert {path.name for path in saved.parent.iterdir()} == {saved.name, "texts"}


def test_a_project_never_replaces_a_file_that_it_uses(project, notes):
    with pytest.raises(FileError, match="one of the inputs"):
        write_project(project, notes, Monitor())


def test_a_newer_version_is_refused(saved):
    execute(saved, f"PRAGMA user_version = {storage.FORMAT_VERSION + 1}")
    with pytest.raises(FileError, match="a newer RareVec"):
        read_project(saved, Monitor())


def test_another_programs_database_is_refused(tmp_path):
    execute(tmp_path / "other.rarevec", "CREATE TABLE records (a)")
    with pytest.raises(FileError, match="not a RareVec project"):
        read_project(tmp_path / "other.rarevec", Monitor())


def test_a_view_in_place_of_the_table_is_never_run(saved):
    execute(saved, "DROP TABLE records")
    endless = "WITH RECURSIVE r(x) AS (SELECT 1 UNION ALL SELECT x FROM r) SELECT x, x, x FROM r"
    execute(saved, f"CREATE VIEW records (part, key, body) AS {endless}")
    with pytest.raises(FileError, match="its tables are not"):
        read_project(saved, Monitor())


def test_a_project_cannot_vouch_for_a_pickle(saved):
    tamper(saved, "head", lambda head: head["sources"][0]["options"].update(trust_pickle=True))
    assert not read_project(saved, Monitor()).setup.recipe.sources[0].options.trust_pickle


@pytest.mark.parametrize(
    ("part", "change"),
    [
        ("head", lambda head: head["training"].update(dim=-1)),
        ("head", lambda head: head.update(min_count="many")),
        ("head", lambda head: head["sources"][0].update(path=None)),
        ("head", lambda head: head.update(places=[])),
        ("work", lambda work: work["senses"][0].update(status="splendid")),
        ("work", lambda work: work["senses"][0].update(vector="AAA=")),
        ("evidence", lambda record: record.update(tuning=[["a"], [[1]], 1, [[1, 0, 9]], True])),
        ("evidence", lambda record: record.update(related=[["clot", 1, 0]])),
        ("evidence", lambda record: record["hits"][0].pop()),
        ("base", lambda table: table.update(dim=5)),
    ],
)
def test_a_record_that_makes_no_sense_is_damage(saved, part, change):
    execute(saved, "DELETE FROM records WHERE key LIKE '%=1+1%'")
    tamper(saved, part, change)
    with pytest.raises(FileError, match="the project is damaged"):
        read_project(saved, Monitor())


def test_a_changed_byte_or_a_cut_is_noticed_or_harmless(project, saved):
    whole, rng, noticed = saved.read_bytes(), random.Random(1), 0
    used = [place for place, byte in enumerate(whole) if byte]
    for trial in range(300):
        data, place = bytearray(whole), rng.choice(used)
        data[place] ^= 1 << rng.randrange(8)
        saved.write_bytes(data if trial % 10 else whole[:place])
        try:
            assert reread(saved) == stored_part(project), place
        except FileError:
            noticed += 1
    assert noticed > 150
