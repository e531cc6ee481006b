from django.urls import path

from feedback.views import operations, privacy, trust

urlpatterns = [
    path("health/", operations.alive, name="alive"),
    path("health/ready/", operations.ready, name="ready"),
    path("trust/", trust.steps, name="trust"),
    path("trust/recount.crt", trust.certificate, name="trust_certificate"),
    path("server/", operations.overview, name="operations"),
    path("server/retry/", operations.retry_failed, name="retry_all"),
    path("server/retry/<uuid:attempt_id>/", operations.retry_failed, name="retry_attempt"),
    path("privacy/", privacy.privacy, name="privacy"),
    path("privacy/people/<uuid:user_id>/", privacy.person_data, name="person_data"),
    path("privacy/people/<uuid:user_id>/export/", privacy.export_person, name="export_person_data"),
    path("privacy/classes/<uuid:classroom_id>/", privacy.class_data, name="class_data"),
    path("privacy/classes/<uuid:classroom_id>/export/", privacy.export_class, name="export_class_data"),
    path("audit-log/", privacy.audit_log, name="audit_log"),
]
