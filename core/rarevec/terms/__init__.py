"""A corpus's terms, their synonyms and their map, and two corpora compared."""
