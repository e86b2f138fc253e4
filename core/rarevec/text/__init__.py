"""What a word is, and what differs between languages."""
