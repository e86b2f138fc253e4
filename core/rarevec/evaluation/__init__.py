"""Judging vectors by how well their cosines follow human ratings of word pairs."""
