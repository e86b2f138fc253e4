"""Searching Wikipedia for one word, once.

It does not become a source of the project. What it finds goes into the word's `Edits`, so no other
word is sent, no update or reopening asks again, and no other result goes out of date.
"""

from dataclasses import replace
from typing import NamedTuple
from urllib.parse import urlsplit

from rarevec.errors import SourceError
from rarevec.monitor import Monitor
from rarevec.project.recipe import Recipe
from rarevec.search.online.mediawiki import MediaWiki, wikimedia_api
from rarevec.search.online.source import OnlineSource
from rarevec.search.source import Hit


class WikipediaAnswer(NamedTuple):
    word: str
    hits: tuple[Hit, ...] = ()
    failure: str = ""
    """Why there are no hits, and what to try."""


def describe_request(word: str, recipe: Recipe) -> str:
    """All that `search_wikipedia` would send, and where to."""
    service, contact = _service(recipe), recipe.online.contact
    if not (query := service.query(word).strip('"')):
        return "It has no letters or digits to search for."
    sent = f"“{query}” and your contact, {contact}," if contact else f"“{query}”"
    return f"Sends only {sent} to {urlsplit(service.url).hostname}."


def search_wikipedia(word: str, recipe: Recipe, monitor: Monitor) -> WikipediaAnswer:
    """In the recipe's language. The user is waiting, so a failed request is not repeated."""
    source = OnlineSource(_service(recipe), recipe.online, attempts=1)
    try:
        hits = tuple(source.search(word, recipe.settings.hits, monitor))
    except SourceError as error:
        return WikipediaAnswer(word, failure=f"Nothing has changed. {source.name} failed: {error}")
    failure = f"No page of {source.name} uses it. Check the spelling, or try another form."
    return WikipediaAnswer(word, hits, "" if hits else failure)


def _service(recipe: Recipe) -> MediaWiki:
    code = recipe.pack.rules.code
    url = wikimedia_api("wikipedia", code)
    service = MediaWiki(url, recipe.online.contact, f"Wikipedia ({code})")
    service.rate_limit = replace(service.rate_limit, advice=None)  # It is about long lists.
    return service
