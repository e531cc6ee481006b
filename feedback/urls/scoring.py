from django.urls import path

from feedback.views import scoring_model

urlpatterns = [
    path("scoring-model/", scoring_model.scoring_model, name="scoring_model"),
    path("scoring-model/report.json", scoring_model.scoring_report_json, name="scoring_report_json"),
    path("scoring-model/fit/", scoring_model.fit_scoring_model, name="fit_scoring_model"),
]
