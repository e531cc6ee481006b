from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from feedback.access.accounts import active_teachers
from feedback.models import Classroom, Membership, User

MAX_EXTRA_TIME_PERCENT = 200


class PersonField(forms.ModelChoiceField[User]):
    def __init__(self, people: QuerySet[User], label: StrOrPromise) -> None:
        super().__init__(people, label=label, empty_label=_("Choose…"))

    def label_from_instance(self, user: User) -> str:
        return f"{user.name} ({user.username})"


class ClassForm(forms.ModelForm[Classroom]):
    class Meta:
        model = Classroom
        fields = ["name"]
        labels = {"name": _("Name of the class")}


class CoTeacherForm(forms.Form):
    def __init__(self, classroom: Classroom, *args: Any) -> None:
        super().__init__(*args)
        colleagues = active_teachers().exclude(memberships__classroom=classroom)
        self.fields["teacher"] = PersonField(colleagues, label=_("Invite a co-teacher"))


class OrphanForm(forms.Form):
    def __init__(self, orphans: QuerySet[Classroom], *args: Any) -> None:
        super().__init__(*args)
        self.fields["classroom"] = forms.ModelChoiceField(orphans, label=_("Class"), empty_label=None)
        self.fields["teacher"] = PersonField(active_teachers(), label=_("Teacher"))


class AccommodationsForm(forms.ModelForm[Membership]):
    extra_time_percent = forms.IntegerField(
        label=_("Extra time (%)"),
        help_text=_("Added to the time to prepare and to speak. With 25, a minute becomes 75 seconds."),
        min_value=0,
        max_value=MAX_EXTRA_TIME_PERCENT,
    )

    class Meta:
        model = Membership
        fields = ["extra_time_percent", "listening_transcript"]
        labels = {"listening_transcript": _("Show the listening as text too, even in a test")}


class RosterForm(forms.Form):
    file = forms.FileField(
        label=_("A spreadsheet"),
        help_text=_(
            "CSV or xlsx, with a column “name”, or “first name” and “last name”. “username” and “email” are optional."
        ),
        required=False,
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"}),
    )
    names = forms.CharField(
        label=_("Or type the names, one on each line"), required=False, widget=forms.Textarea({"rows": 6})
    )

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["file"]) == bool(self.cleaned_data["names"]):
            raise forms.ValidationError(_("Choose a file or type some names: one or the other."))
