import json

from rarevec.files.cache import fingerprint


def test_showing_and_clearing(run, write, cache):
    write("a.txt", "An otter.")
    run("info a.txt --as corpus")
    size = sum(file.stat().st_size for file in cache.glob("corpora/*/*"))
    (service := cache / "answers" / fingerprint()).mkdir(parents=True)
    (service / f"{fingerprint()}.json").write_bytes(bytes(2500))
    shown = json.loads(run("cache --json")[1])
    assert (shown["folder"], shown["bytes"], shown["limit"]) == (str(cache), size + 2500, 20e9)
    assert (shown["kinds"]["corpora"], shown["kinds"]["indexes"]) == (size, 0)
    assert "Words searched online, and the answers 2.5 kB" in " ".join(run("cache")[1].split())
    status, output, messages = run("cache --clear --json")
    assert (status, json.loads(output)["bytes"], list(cache.glob("*/*"))) == (0, 0, [])
    assert "offline" in messages
    assert "training" not in messages


def test_any_command_removes_the_copy_of_a_deleted_text(run, write, cache):
    path = write("a.txt", "An otter.")
    run("info a.txt --as corpus")
    assert list(cache.glob("*/*"))
    path.unlink()
    write("words.txt", "heron")
    run("info words.txt --as words")
    assert not list(cache.glob("*/*"))


def test_no_cache_is_made_just_to_show_it(run, cache):
    cache.rmdir()
    assert [run(command)[0] for command in ("cache", "cache --clear")] == [0, 0]
    assert not cache.exists()
