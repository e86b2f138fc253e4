"""Adding RareVec to the menu of the desktop, for this user alone."""
