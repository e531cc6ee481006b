"""The `demo` command's own settings, pages and sample class. A normal installation loads none of them."""

MARKER = "demo"  # A file that only a throw-away data directory has.
