"""Learners' pages, and those before sign-in, follow the browser's language. Teachers' pages are in English."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.deprecation import MiddlewareMixin

TRANSLATED_VIEWS = (
    "feedback.demo.views",
    "feedback.views.attempts",
    "feedback.views.feedback",
    "feedback.views.home",
    "feedback.views.joining",
    "feedback.views.library",
    "feedback.views.progress",
    "feedback.views.recording",
    "feedback.views.sample",
    "feedback.views.signing_in",
    "feedback.views.trust",
)


class EnglishForTeachers(MiddlewareMixin):
    """A teacher's page shares some words with the learners' pages, and would otherwise come out in two languages."""

    def process_view(self, request: HttpRequest, view: Callable[..., HttpResponse], *arguments: object) -> None:
        if view.__module__ not in TRANSLATED_VIEWS and getattr(request.user, "is_author", False):
            translation.activate(settings.LANGUAGE_CODE)
