from feedback.urls import accounts, classes, imports, learner, operations, prompts, recording, results, review, scoring

AREAS = (accounts, classes, imports, learner, operations, prompts, recording, results, review, scoring)

urlpatterns = [pattern for area in AREAS for pattern in area.urlpatterns]
