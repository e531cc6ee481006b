"""Spreadsheets in and out. Every import goes through `reading.read_table`, and every export through `writing`."""
