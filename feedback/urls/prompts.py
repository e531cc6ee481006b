from django.urls import path

from feedback.views import library, marking_again, prompt_editor, prompts

PROMPT = "prompts/<uuid:prompt_id>"

urlpatterns = [
    path("practise/", library.library, name="library"),
    path("prompts/", prompts.prompt_list, name="prompts"),
    path("prompts/new/", prompt_editor.new_prompt, name="new_prompt"),
    path(f"{PROMPT}/", prompts.prompt_page, name="prompt"),
    path(f"{PROMPT}/edit/", prompt_editor.edit_prompt, name="edit_prompt"),
    path(f"{PROMPT}/audio/", prompts.audio, name="prompt_audio"),
    path(f"{PROMPT}/audio/retry/", prompts.retry_audio, name="retry_prompt_audio"),
    path(f"{PROMPT}/picture/", prompts.picture, name="prompt_picture"),
    path(f"{PROMPT}/check/", prompts.check, name="check_prompt"),
    path(f"{PROMPT}/duplicate/", prompts.duplicate, name="duplicate_prompt"),
    path(f"{PROMPT}/status/", prompts.set_status, name="set_prompt_status"),
    path(f"{PROMPT}/delete/", prompts.delete, name="delete_prompt"),
    path("assignments/<uuid:assignment_id>/mark-again/", marking_again.mark_again, name="mark_again"),
]
