from django.urls import path

from feedback.views import recording

ATTEMPT = "attempts/<uuid:attempt_id>"

urlpatterns = [
    path("prompts/<uuid:prompt_id>/start/", recording.start_practice, name="start_practice"),
    path("assignments/<uuid:assignment_id>/start/<uuid:prompt_id>/", recording.start_assigned, name="start_assigned"),
    path(f"{ATTEMPT}/listening/", recording.listening, name="attempt_listening"),
    path(f"{ATTEMPT}/listening/audio/", recording.listening_audio, name="attempt_listening_audio"),
    path(f"{ATTEMPT}/picture/", recording.picture, name="attempt_picture"),
    path(f"{ATTEMPT}/steps/<str:name>/", recording.step, name="attempt_step"),
    path(f"{ATTEMPT}/notes/", recording.notes, name="attempt_notes"),
    path(f"{ATTEMPT}/takes/<uuid:take>/chunks/<int:number>/", recording.chunk, name="attempt_chunk"),
    path(f"{ATTEMPT}/takes/<uuid:take>/stop/<int:chunk_count>/", recording.stop, name="attempt_stop"),
    path(f"{ATTEMPT}/hand-in/", recording.hand_in, name="attempt_hand_in"),
    path(f"{ATTEMPT}/upload/", recording.upload, name="attempt_upload"),
    path(f"{ATTEMPT}/discard/", recording.discard, name="attempt_discard"),
]
