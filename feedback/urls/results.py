from django.urls import path

from feedback.views import exports, results, trends

ASSIGNMENT = "assignments/<uuid:assignment_id>"
CLASS = "classes/<uuid:classroom_id>"

urlpatterns = [
    path(f"{ASSIGNMENT}/results/", results.results, name="results"),
    path(f"{ASSIGNMENT}/results/status/", results.status, name="results_status"),
    path(f"{ASSIGNMENT}/reteach/", results.reteach, name="reteach"),
    path(f"{ASSIGNMENT}/projector/", results.projector, name="projector"),
    path(f"{ASSIGNMENT}/marks/", exports.export_assignment, name="export_assignment"),
    path(f"{CLASS}/trends/", trends.class_trends, name="class_trends"),
    path(f"{CLASS}/trends/<uuid:user_id>/", trends.learner_trend, name="learner_trend"),
    path(f"{CLASS}/marks/", exports.export_class, name="export_class"),
]
