"""How two corpora, or two groups of a table's rows, differ in their use of words."""

from rarevec.comparison.comparing import compare_sides

__all__ = ["compare_sides"]
