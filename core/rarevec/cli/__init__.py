"""The command line. It parses, calls the public API, and prints."""
