"""The table of word vectors, and its file formats."""
