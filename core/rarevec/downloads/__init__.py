"""Vectors, WordNet and benchmark sets, fetched from their publishers on request."""
