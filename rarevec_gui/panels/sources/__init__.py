"""The Sources page: where evidence comes from, the lexicon, and downloads."""
