"""A teacher's changes, sent as the review screen sends them."""

from django.urls import reverse

from feedback.marking import mark
from feedback.models import Analysis, Attempt
from tests.support.cast import signed_in


class Reviewer:
    """Has one answer open, and keeps the state that it last saw."""

    def __init__(self, teacher, attempt):
        self.client, self.attempt = signed_in(teacher), attempt
        self.url = reverse("review_state", args=[attempt.id])
        self.state = self.client.get(self.url).json()

    def send(self, action, point=None, **fields):
        if point:
            fields["key_point"] = key_point(self.attempt, point)
        response = self.client.post(self.url, {"stamp": self.state["stamp"], "action": action, **fields})
        self.state = response.json()
        return response.status_code

    def change(self, action, point=None, **fields):
        assert self.send(action, point, **fields) == 200, self.state["problem"]
        return self.state["undoToken"]


def key_point(attempt, number):
    return attempt.version.wordings.get(number=number).key_point_id


def marked(attempt):
    return mark(Attempt.objects.with_marks().get(id=attempt.id))


def verdicts(attempt):
    return [point.verdict for point in marked(attempt).points]


def raise_dispute(attempt, number, span):
    words = marked(attempt).transcript.words[slice(*span)]
    times = {"start_s": words[0].start_s, "end_s": words[-1].end_s}
    return attempt.disputes.create(key_point_id=key_point(attempt, number), **times)


def flag(attempt, name="poor_audio"):
    Analysis.objects.filter(id=attempt.analysis_id).update(flags=[name])
