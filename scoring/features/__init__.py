"""Numbers that describe an answer."""
