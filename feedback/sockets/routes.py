from typing import Any

from django.urls import path

from feedback.sockets.attempts import AttemptConsumer
from feedback.sockets.results import ResultsConsumer

routes: list[Any] = [
    path("sockets/attempts/<uuid:subject_id>/", AttemptConsumer.as_asgi(), name="attempt_socket"),
    path("sockets/results/<uuid:subject_id>/", ResultsConsumer.as_asgi(), name="results_socket"),
]
