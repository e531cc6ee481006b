from django.urls import path

from feedback.views import prompt_imports

urlpatterns = [
    path("prompts/import/", prompt_imports.import_prompts, name="import_prompts"),
    path("prompts/import/template/", prompt_imports.template, name="prompts_template"),
    path("prompts/export/", prompt_imports.export_prompts, name="export_prompts"),
]
