"""From files to documents, to tokens, to an encoded corpus on disk."""
