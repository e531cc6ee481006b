from typing import Any

from django.urls import path

from feedback.sockets.attempts import AttemptConsumer

routes: list[Any] = [
    path("sockets/attempts/<uuid:subject_id>/", AttemptConsumer.as_asgi(), name="attempt_socket"),
]
