import pytest

from rarevec import FileError, Monitor
from rarevec.files.cache import cache_entry, fingerprint, finish_entry, load_entry, read_entry
from rarevec.files.writing import replacing_folder


def test_an_unusable_cache_names_the_remedy(write, monkeypatch):
    monkeypatch.setenv("RAREVEC_CACHE", str(write("a file", "")))
    with pytest.raises(FileError, match="Set RAREVEC_CACHE"):
        cache_entry("corpora", fingerprint())


def test_the_first_of_two_instances_keeps_its_entry():
    entry = cache_entry("corpora", fingerprint())
    with replacing_folder(entry, keep_earlier=True) as folder:
        (folder / "slow").touch()
        with replacing_folder(entry, keep_earlier=True) as other:
            (other / "quick").touch()
    assert list(entry.parent.glob("*/*")) == [entry / "quick"]


@pytest.mark.parametrize("at", [0, 70_000, (1 << 23) + 5, -1])
def test_one_changed_bit_fails_the_checksum(tmp_path, at):
    data, words = bytearray((1 << 23) + 200_001), [f"w\n{number}" for number in range(25_000)]
    (tmp_path / "a.bin").write_bytes(data)
    finish_entry(tmp_path, words, {"n": 1}, [])
    assert read_entry(tmp_path, Monitor()) == (words, {"n": 1, "warnings": []})
    data[at] = 1
    (tmp_path / "a.bin").write_bytes(data)
    assert load_entry(tmp_path, lambda folder: read_entry(folder, Monitor())) is None
    assert not tmp_path.exists()
