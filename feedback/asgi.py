from typing import Any

from channels.routing import ProtocolTypeRouter, URLRouter
from channels.sessions import SessionMiddlewareStack
from django.core.asgi import get_asgi_application

pages = get_asgi_application()  # Sets Django up, which the imports below need.

from feedback.gatekeeping import LimitBody, SameOrigin  # noqa: E402
from feedback.sockets.routes import routes  # noqa: E402

sockets: Any = SessionMiddlewareStack(URLRouter(routes))
application = ProtocolTypeRouter({"http": LimitBody(pages), "websocket": SameOrigin(sockets)})
