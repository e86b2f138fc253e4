"""A base with all that is known about it, and each language with what ships for it."""
