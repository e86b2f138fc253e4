"""Builds the starter and the glossary. See `rarevec_resources/STARTER.md`."""
