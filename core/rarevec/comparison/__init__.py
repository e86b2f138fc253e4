"""How corpora, or groups of a table's rows, differ in their use of words."""
