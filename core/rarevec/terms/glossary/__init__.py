"""A glossary of a corpus: its entries, the user's changes to them, and its files."""
