"""A reader for each format of corpus. `choosing` picks the one for a file."""
