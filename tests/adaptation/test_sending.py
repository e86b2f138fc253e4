"""What an online source is asked while a project adapts."""

from rarevec import adapt
from tests.search.services import SearXNG


def test_only_listed_words_are_sent_and_no_long_form(world, write, server):
    server.answer(SearXNG().listing(0))
    lines = ["The Secret Velvet Merger (SVM) of the zorvex is.", "The SVM of the Quillo is."]
    corpus = write("a.txt", "\n".join(world.lines + lines))
    project = adapt(corpus, world.base, words=["svm", "quillo zorvex"])
    project.add_source(f"searxng:{server.url}")
    project.update(["svm", "quillo zorvex"])
    assert {request.query["q"] for request in server.requests} == {'"quillo zorvex"'}
