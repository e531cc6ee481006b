from django.conf import settings
from websockets.sync.client import connect


def open_socket(site, path, client, origin=None):
    """A real WebSocket with the session of a Django test client."""
    session = client.cookies.get(settings.SESSION_COOKIE_NAME)
    headers = {"Cookie": f"{session.key}={session.value}"} if session else {}
    return connect(
        site.replace("http", "ws") + path, origin=origin or site, additional_headers=headers, open_timeout=60
    )
