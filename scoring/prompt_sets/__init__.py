"""Whole prompts as authors write them, and the files in which they are imported and exported."""
