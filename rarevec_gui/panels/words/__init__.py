"""The Words page: the list of words, and the evidence for the selected one."""
