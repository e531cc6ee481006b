from django.urls import path

from feedback.views import attempts, home

urlpatterns = [
    path("", home.home, name="home"),
    path("attempts/<uuid:attempt_id>/", attempts.attempt_page, name="attempt"),
    path("attempts/<uuid:attempt_id>/status/", attempts.status, name="attempt_status"),
    path("attempts/<uuid:attempt_id>/audio/", attempts.audio, name="attempt_audio"),
]
