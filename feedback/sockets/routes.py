from collections.abc import Callable
from typing import Any

from django import urls

from feedback.sockets.attempts import AttemptConsumer
from feedback.sockets.results import ResultsConsumer

path: Callable[..., Any] = urls.path  # Its declared type allows only views.

routes = [
    path("sockets/attempts/<uuid:subject_id>/", AttemptConsumer.as_asgi(), name="attempt_socket"),
    path("sockets/results/<uuid:subject_id>/", ResultsConsumer.as_asgi(), name="results_socket"),
]
