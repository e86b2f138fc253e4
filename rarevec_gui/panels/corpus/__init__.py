"""The Corpus page: the texts that have been added, their words, and how they were read."""
