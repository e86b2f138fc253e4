"""Vectors for whole texts, and searching a corpus with them.

Only `encoder` and `results` are quick to import. The rest need scipy.
"""
