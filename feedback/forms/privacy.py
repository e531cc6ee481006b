from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

MAX_DAYS = 3650


class RetentionForm(forms.Form):
    days = forms.IntegerField(
        label=_("Delete recordings after this many days"),
        help_text=_("Leave it empty to keep them. Transcripts, marks and comments stay either way."),
        required=False,
        min_value=1,
        max_value=MAX_DAYS,
    )


class ErasureForm(forms.Form):
    """Typing the name shows that the right one is being erased."""

    name = forms.CharField(widget=forms.TextInput(attrs={"autocomplete": "off", "autocapitalize": "none"}))

    def __init__(self, *args: Any, expected: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.expected = expected
        self.fields["name"].label = _("To confirm, type “%(name)s”") % {"name": expected}

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if name.casefold().split() != self.expected.casefold().split():
            raise forms.ValidationError(_("That is not the same. Nothing has been erased."))
        return name
