"""The whole text of tweets that Twitter's interfaces cut short."""

import re
from collections.abc import Callable, Mapping
from typing import Any

_RETWEET = re.compile(r"RT @\w+: ")
_CUT = "…"
# Where the whole text may be, best first.
_PLACES = tuple(
    f"{tweet}{field}"
    for tweet in ("retweeted_status.", "")
    for field in ("note_tweet.text", "extended_tweet.full_text", "full_text", "text")
)


def whole_tweet(text: str, name: str, read_fields: Callable[[], Mapping[str, str]]) -> str:
    """`text` is the field `name` of a record. Any text that is not a cut tweet stays as it is."""
    if retweet := _RETWEET.match(text):
        text = text[retweet.end() :]
    if _CUT not in text:
        return text
    fields, around = read_fields(), name[: name.rfind(".") + 1]
    shown = text.rpartition(_CUT)[0]
    found = (fields.get(around + place, "") for place in _PLACES if around + place != name)
    return next((whole for whole in found if len(whole) > len(shown)), text)


def with_retweeted(answer: dict[str, Any]) -> dict[str, Any]:
    """Give an answer or a tweet of version 2 of the interface the shape of version 1."""
    if "referenced_tweets" in answer:
        return _joined(answer, {})
    if not isinstance(included := answer.get("includes"), dict) or "data" not in answer:
        return answer
    others = {str(each.get("id")): each for each in _objects(included.get("tweets"))}
    tweets = _objects(answer["data"]) or _objects([answer["data"]])
    return {"data": [_joined(tweet, others) for tweet in tweets]}


def _joined(tweet: dict[str, Any], others: dict[str, Any]) -> dict[str, Any]:
    for other in _objects(tweet.get("referenced_tweets")):
        if other.get("type") == "retweeted":
            return {"retweeted_status": others.get(str(other.get("id")), other)} | tweet
    return tweet


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
