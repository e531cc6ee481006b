"""WebSockets. Each one watches the database for a signed-in user, and sends what has changed."""
