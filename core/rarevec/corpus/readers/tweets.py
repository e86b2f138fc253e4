"""The whole text of tweets that Twitter's interfaces cut short."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from rarevec.files.left_out import Extra
from rarevec.files.reading import InputFile

_RETWEET = re.compile(r"RT @\w+: ")
_CUT = "…"
_LAST_LINK = re.compile(r" https://t\.co/\w+$")
NOTE = "note_tweet"
"""Holds the whole text of a long tweet, whose beginning need not end with a sign of the cut."""
_NOTES = (NOTE, f"{NOTE}.text", f"{NOTE}_text", f"{NOTE}.note_tweet_results.result.text")
# Where the whole text may be, best first.
_PLACES = tuple(
    f"{tweet}{field}"
    for tweet in ("retweeted_status.", "")
    for field in (*_NOTES, "extended_tweet.full_text", "full_text", "text")
)


def whole_tweet(
    file: InputFile,
    text: str,
    name: str,
    read_fields: Callable[[], Mapping[str, str]],
    may_have_note: bool,
) -> str:
    """`text` is the field `name` of a record. Any text that is not a cut tweet stays as it is."""
    if (retweet := _RETWEET.match(text)) and file.leaves_out(Extra.SENDERS, retweet[0]):
        text = text[retweet.end() :]
    if not ((is_cut := _CUT in text) or may_have_note):
        return text
    fields, around = read_fields(), name[: name.rfind(".") + 1]
    shown = text.rpartition(_CUT)[0] if is_cut else _LAST_LINK.sub("", text)
    places = [around + place for place in (_PLACES if is_cut else _NOTES)]
    places += [around.removesuffix("legacy.") + place for place in _NOTES]
    found = (fields.get(place, "") for place in places if place != name)
    return next((whole for whole in found if len(whole) > len(shown)), text)


def as_first_version(answer: dict[str, Any]) -> dict[str, Any]:
    """Give an answer or a tweet of version 2 of the interface the shape of version 1."""
    if isinstance(note := answer.get(NOTE), dict) and "text" in answer and note.get("text"):
        answer = answer | {"text": note["text"]}
    if "referenced_tweets" in answer:
        return _joined(answer, {})
    if not isinstance(included := answer.get("includes"), dict) or "data" not in answer:
        return answer
    others = {str(tweet.get("id")): tweet for tweet in _objects(included.get("tweets"))}
    tweets = _objects(answer["data"]) or _objects([answer["data"]])
    return {"data": [_joined(tweet, others) for tweet in tweets]}


def _joined(tweet: dict[str, Any], others: dict[str, Any]) -> dict[str, Any]:
    for other in _objects(tweet.get("referenced_tweets")):
        if other.get("type") == "retweeted":
            return {"retweeted_status": others.get(str(other.get("id")), other)} | tweet
    return tweet


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
