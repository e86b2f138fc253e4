"""Builds the language packs in `rarevec_resources/packs`. None of this ships."""
