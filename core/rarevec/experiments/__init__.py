"""The experiments of both papers, as cells that are measured once, anywhere, and stored."""
