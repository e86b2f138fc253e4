"""Search sources: one small module for each, behind one protocol."""
