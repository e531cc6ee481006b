from django.http import HttpRequest

from feedback.models import User


class Request(HttpRequest):
    """A request from someone who has signed in, which middleware demands of every view that does not opt out."""

    user: User
