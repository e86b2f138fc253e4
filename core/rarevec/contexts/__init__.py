"""Where each word of a corpus is used, and what stands around its uses."""
