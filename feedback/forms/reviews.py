from uuid import UUID

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from feedback.actions.reviews import Editor
from feedback.models.analyses import VERDICT_CHOICES
from feedback.models.reviews import MAX_COMMENT_CHARACTERS, MAX_PHRASE_CHARACTERS, MAX_RATING, MAX_WORD_CHARACTERS
from scoring.errors import InputError
from scoring.keypoints.findings import Verdict


class ChangeForm(forms.Form):
    """One change to a review. Which fields it needs depends on the action."""

    stamp = forms.CharField()
    action = forms.CharField()
    key_point = forms.UUIDField(required=False)
    verdict = forms.TypedChoiceField(choices=VERDICT_CHOICES, coerce=Verdict, required=False)
    start = forms.IntegerField(required=False)
    end = forms.IntegerField(required=False)
    word = forms.CharField(max_length=MAX_WORD_CHARACTERS, required=False)
    rating = forms.IntegerField(min_value=0, max_value=MAX_RATING, required=False)
    comment = forms.CharField(max_length=MAX_COMMENT_CHARACTERS, required=False)
    undo_token = forms.CharField(required=False)

    def apply(self, editor: Editor) -> None:
        match self.cleaned_data:
            case {"action": "verdict", "key_point": UUID() as key_point, "verdict": Verdict() as verdict}:
                editor.set_verdict(key_point, verdict)
            case {"action": "confirm", "key_point": UUID() as key_point}:
                editor.confirm(key_point)
            case {"action": "accept", "key_point": UUID() as key_point}:
                editor.accept_dispute(key_point)
            case {
                "action": "span" | "add_span" as action,
                "key_point": UUID() as key_point,
                "start": int(start),
                "end": int(end),
            }:
                editor.set_span(key_point, (start, end), keep_others=action == "add_span")
            case {"action": "word", "start": int(index), "word": word}:
                editor.fix_word(index, word)
            case {"action": "rating", "rating": rating}:
                editor.rate(rating)
            case {"action": "comment", "comment": comment}:
                editor.comment(comment)
            case {"action": "finish"}:
                editor.finish()
            case {"action": "undo", "undo_token": undo_token}:
                editor.restore(undo_token)
            case _:
                raise InputError(gettext("That change was not understood. Reload the page."))


class PhraseForm(forms.Form):
    text = forms.CharField(
        max_length=MAX_PHRASE_CHARACTERS, error_messages={"required": _("Type a comment first, then save it.")}
    )


def check(form: forms.Form) -> None:
    """For forms that a script sends, which has room for one message."""
    if not form.is_valid():
        raise InputError(str(next(iter(form.errors.values()))[0]))
