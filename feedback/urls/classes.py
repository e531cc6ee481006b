from django.urls import path

from feedback.views import assignments, classes, rosters

CLASS = "classes/<uuid:classroom_id>"
MEMBER = "members/<uuid:membership_id>"
ASSIGNMENT = "assignments/<uuid:assignment_id>"

urlpatterns = [
    path("classes/", classes.class_list, name="classes"),
    path(f"{CLASS}/", classes.class_page, name="class"),
    path(f"{CLASS}/settings/", classes.class_settings, name="class_settings"),
    path(f"{CLASS}/archive/", classes.archive_class, {"archived": True}, name="archive_class"),
    path(f"{CLASS}/unarchive/", classes.archive_class, {"archived": False}, name="unarchive_class"),
    path(f"{CLASS}/code/", classes.join_code, name="join_code"),
    path(f"{CLASS}/teachers/invite/", classes.invite_co_teacher, name="invite_co_teacher"),
    path(f"{MEMBER}/invitation/", classes.answer_invitation, name="answer_invitation"),
    path(f"{MEMBER}/stop-teaching/", classes.remove_teacher, name="remove_teacher"),
    path(f"{CLASS}/roster/", rosters.preview_roster, name="roster"),
    path(f"{CLASS}/roster/import/", rosters.import_roster, name="import_roster"),
    path(f"{CLASS}/slips/", rosters.print_slips, name="print_slips"),
    path(f"{MEMBER}/", rosters.learner, name="class_learner"),
    path(f"{MEMBER}/reset/", rosters.reset_learner, name="reset_learner"),
    path(f"{MEMBER}/remove/", rosters.remove_learner, name="remove_learner"),
    path(f"{CLASS}/assign/", assignments.new_assignment, name="new_assignment"),
    path("assignments/prompts/", assignments.prompt_choices, name="prompt_choices"),
    path(f"{ASSIGNMENT}/edit/", assignments.edit_assignment, name="edit_assignment"),
    path(f"{ASSIGNMENT}/delete/", assignments.delete_assignment, name="delete_assignment"),
    path(f"{ASSIGNMENT}/release/", assignments.release_feedback, name="release_feedback"),
    path(f"{ASSIGNMENT}/extensions/", assignments.grant_extension, name="grant_extension"),
    path(f"{ASSIGNMENT}/extensions/<uuid:learner_id>/end/", assignments.withdraw_extension, name="withdraw_extension"),
]
