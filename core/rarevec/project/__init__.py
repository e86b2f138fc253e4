"""The saved project: settings, words, edits, evidence and results in one file."""
