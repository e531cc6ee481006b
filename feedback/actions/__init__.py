"""Everything that changes stored data. Callers obtain the objects through `feedback.access`."""
