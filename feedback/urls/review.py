from django.urls import path

from feedback.views import agreement, review

urlpatterns = [
    path("assignments/<uuid:assignment_id>/review/", review.review_queue, name="review_queue"),
    path("assignments/<uuid:assignment_id>/review/<uuid:key_point_id>/", review.review_point, name="review_point"),
    path("review/<uuid:attempt_id>/", review.review, name="review"),
    path("review/<uuid:attempt_id>/state/", review.state, name="review_state"),
    path("review/<uuid:attempt_id>/state/<uuid:key_point_id>/", review.state, name="review_point_state"),
    path("phrases/", review.save_phrase, name="save_phrase"),
    path("phrases/<uuid:phrase_id>/remove/", review.remove_phrase, name="remove_phrase"),
    path("agreement/", agreement.agreement, name="agreement"),
    path("agreement/findings.jsonl", agreement.export_findings, name="export_findings"),
]
