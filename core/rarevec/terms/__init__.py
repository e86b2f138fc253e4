"""A corpus's terms, with their glossary, their synonyms and their map."""
