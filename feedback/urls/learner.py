from django.contrib.auth.decorators import login_not_required
from django.urls import path
from django.views.i18n import set_language

from feedback.models import Sighting
from feedback.views import attempts, feedback, home, progress, sample

ATTEMPT = "attempts/<uuid:attempt_id>"
POINT = f"{ATTEMPT}/key-points/<int:number>"

urlpatterns = [
    path("", home.home, name="home"),
    path("your-assignments/", home.assignments, name="own_assignments"),
    path("progress/", progress.progress, name="progress"),
    path("language/", login_not_required(set_language), name="set_language"),
    path("hints-first/", feedback.hints_first, name="hints_first"),
    path(f"{ATTEMPT}/", attempts.attempt_page, name="attempt"),
    path(f"{ATTEMPT}/status/", attempts.status, name="attempt_status"),
    path(f"{ATTEMPT}/audio/", attempts.audio, name="attempt_audio"),
    path(f"{ATTEMPT}/download/", attempts.download, name="download_attempt"),
    path(f"{ATTEMPT}/delete/", attempts.delete, name="delete_attempt"),
    path(f"{ATTEMPT}/compare/<uuid:other_id>/", feedback.compare, name="compare"),
    path(f"{ATTEMPT}/sample/", sample.sample, name="attempt_sample"),
    path(f"{POINT}/hint/", feedback.reveal, {"kind": Sighting.Kind.HINT}, name="reveal_hint"),
    path(f"{POINT}/reveal/", feedback.reveal, {"kind": Sighting.Kind.POINT}, name="reveal_point"),
    path(f"{POINT}/dispute/", feedback.dispute, name="dispute"),
]
