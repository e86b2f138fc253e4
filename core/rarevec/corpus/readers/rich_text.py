"""Text that is stored as a tree of paragraphs and pieces, as editors and chat programs keep it."""

from itertools import pairwise
from typing import Any

from rarevec.files.limits import MAX_NESTING

_LEAVES = ("plain_text", "text", "insert", "content", "value", "rendered", "body", "parts")
"""The keys that hold a node's own text, best first."""
_HEADINGS = ("heading", "caption")
_DECORATIONS = frozenset({"attrs", "marks", "markDefs", "annotations", "entityMap", "entities"})
_KINDS = ("type", "_type", "nodeType")
_ROOT_KINDS = ("doc", "document", "root", "rich_text")
_ROOT_KEYS = frozenset({"ops", "blocks", "root", "runs", "parts", "rendered"})
_PIECE_KEYS = frozenset({*_KINDS, "insert", "children"})
_RECORD_KEYS = frozenset({"id", "title", "date", "author", "user"})


def is_tree(value: object, *, is_text_field: bool) -> bool:
    """Whether a list or an object is one text. Most can be told only by their field's name."""
    if isinstance(value, dict):
        has_nodes = isinstance(value.get("content", value.get("children")), list)
        is_root = has_nodes and _kind(value) in _ROOT_KINDS and "title" not in value
        return (
            is_root or "rich_text" in value or (is_text_field and not _ROOT_KEYS.isdisjoint(value))
        )
    if not (is_text_field and isinstance(value, list)):
        return False
    nodes = [item for item in value if isinstance(item, dict)]
    if nodes and any(isinstance(item, str) for item in value):
        return True
    return bool(nodes) and all(map(_is_piece, nodes))


def _is_piece(node: dict[str, Any]) -> bool:
    return not _PIECE_KEYS.isdisjoint(node) and _RECORD_KEYS.isdisjoint(node)


def _kind(node: dict[str, Any]) -> str:
    return next((str(node[key]).lower() for key in _KINDS if key in node), "")


def tree_text(node: object, depth: int = 0) -> str:
    """Its leaves in order, with a line for each paragraph. Raises `RecursionError` at the limit."""
    if depth > MAX_NESTING:
        raise RecursionError
    if isinstance(node, list):
        return _joined([text for item in node if (text := _child_text(item, depth + 1))])
    if not isinstance(node, dict):
        return node if isinstance(node, str) else ""
    for key in _LEAVES:
        if text := tree_text(node.get(key), depth + 1):
            below = tree_text(node.get("children"), depth + 1).strip()
            return f"{text}\n{below}" if below and below not in text else text
    branches = (
        tree_text(value, depth + 1)
        for key, value in node.items()
        if key not in _DECORATIONS and key not in _LEAVES and _has_text(key, value)
    )
    return "\n".join(filter(None, branches))


def _has_text(key: str, value: object) -> bool:
    """Single words in a list are names or styles."""
    if isinstance(value, list):
        return any(isinstance(item, dict | list) or " " in str(item) for item in value)
    return isinstance(value, dict) or key in _HEADINGS


def _child_text(node: object, depth: int) -> str:
    text = tree_text(node, depth)
    if not isinstance(node, dict):
        return text
    kind = _kind(node)
    if not text:  # A line break, or a picture or a mention between two words.
        return "\n" if "break" in kind else " "
    is_block = isinstance(node.get("content", node.get("children")), list) and "link" not in kind
    return f"\n{text.strip()}\n" if is_block else text


def _joined(pieces: list[str]) -> str:
    """Pieces of one sentence bring their own spaces, and paragraphs do not."""
    edges = [(before[-1], after[0]) for before, after in pairwise(pieces)]
    in_sentence = any(last.isspace() or first.isspace() for last, first in edges)

    def gap(last: str, first: str) -> str:
        if in_sentence and not (first.isupper() and (last.isalnum() or last in ".!?")):
            return ""
        return "" if first in ".,;:!?)" else "\n"

    return "".join(
        pieces[:1] + [gap(*edge) + piece for edge, piece in zip(edges, pieces[1:], strict=True)]
    )
