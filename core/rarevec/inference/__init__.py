"""Vectors for words that a model lacks, with the evidence for each."""
