from typing import Any
from uuid import UUID

from django import forms
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from feedback.access.prompts import assignable_prompts
from feedback.forms.classes import PersonField
from feedback.models import AssignedPrompt, Assignment, Prompt, User

MAX_PROMPTS = 30
MAX_ATTEMPTS = 100
YEARS = range(2000, 2200)  # A slip of the keyboard gives the year 27, which databases and time zones mishandle.


class LocalTimeField(forms.DateTimeField):
    """A time in the school's zone. Django refuses one that a change of clocks skips or repeats."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")

    def validate(self, value: Any) -> None:
        super().validate(value)
        if value and value.year not in YEARS:
            raise forms.ValidationError(_("Check the year."))


class PromptsField(forms.ModelMultipleChoiceField[Prompt]):
    """Keeps the order in which the prompts were chosen."""

    default_error_messages = {
        "required": _("Choose at least one prompt."),
        "invalid_choice": _("One of the prompts is no longer available. Choose again."),
    }

    def clean(self, value: Any) -> Any:
        if len(value or ()) > MAX_PROMPTS:
            raise forms.ValidationError(_("An assignment can have up to %d prompts.") % MAX_PROMPTS)
        found = {prompt.id: prompt for prompt in super().clean(value)}
        return [found[prompt_id] for prompt_id in dict.fromkeys(map(UUID, value))]


class AssignmentForm(forms.ModelForm[Assignment]):
    title = forms.CharField(
        label=_("Title"), help_text=_("Leave it empty to use the first prompt’s."), required=False, max_length=200
    )
    mode = forms.ChoiceField(
        label=_("Mode"),
        widget=forms.RadioSelect,
        choices=[
            (Assignment.Mode.PRACTICE, _("Practice: feedback at once, with hints and replays")),
            (Assignment.Mode.TEST, _("Test: one listening, a strict clock, and feedback when you release it")),
        ],
    )
    opens_at = LocalTimeField(label=_("Opens"), help_text=_("Empty: at once."), required=False)
    due_at = LocalTimeField(label=_("Due"), help_text=_("Empty: no due time."), required=False)
    attempts_allowed = forms.IntegerField(
        label=_("Attempts at each prompt"),
        help_text=_("Empty: one in a test, else any number."),
        required=False,
        min_value=1,
        max_value=MAX_ATTEMPTS,
    )

    class Meta:
        model = Assignment
        fields = ["title", "mode", "opens_at", "due_at", "attempts_allowed", "counting", "hints_first"]
        labels = {"counting": _("Which attempt counts"), "hints_first": _("Hints first")}
        help_texts = {
            "counting": _("The first is the one made without help."),
            "hints_first": _("In practice, show where a missed key point came from before showing the point."),
        }

    def __init__(self, teacher: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # What a co-teacher assigned stays, although it may be private or archived by now.
        kept = AssignedPrompt.objects.filter(assignment=self.instance.id).values("prompt")
        self.choosable: QuerySet[Prompt] = Prompt.objects.filter(Q(id__in=assignable_prompts(teacher)) | Q(id__in=kept))
        self.fields["prompts"] = PromptsField(self.choosable)

    def clean(self) -> None:
        if self.errors:
            return
        chosen = self.cleaned_data
        chosen["title"] = chosen["title"] or chosen["prompts"][0].title
        chosen["opens_at"] = chosen["opens_at"] or timezone.now().replace(second=0, microsecond=0)
        if chosen["mode"] == Assignment.Mode.TEST:
            chosen["attempts_allowed"], chosen["hints_first"] = chosen["attempts_allowed"] or 1, False
        if chosen["due_at"] and chosen["due_at"] <= chosen["opens_at"]:
            self.add_error("due_at", _("It must be due after it opens."))


class ExtensionForm(forms.Form):
    prefix = "extension"

    def __init__(self, assignment: Assignment, *args: Any) -> None:
        super().__init__(*args)
        self.fields["learner"] = PersonField(assignment.classroom.learners().order_by("name"), label=_("Learner"))
        self.fields["due_at"] = LocalTimeField(label=_("Due for them"))
