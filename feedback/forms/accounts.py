from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, BaseUserCreationForm
from django.utils.translation import gettext_lazy as _

from feedback.models import User

USERNAME_HELP = _("Letters and numbers, with no spaces. You sign in with it.")
USERNAME_ERRORS = {"username": {"unique": _("Someone has that user name already. Please choose another.")}}


class NewAccountForm(BaseUserCreationForm[User]):
    class Meta:
        model = User
        fields = ["name", "username"]
        help_texts = {"username": USERNAME_HELP}
        error_messages = USERNAME_ERRORS

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget.attrs.update(autofocus=False, autocapitalize="none", autocomplete="username")
        plain_password_labels(self.fields["password1"], self.fields["password2"])

    def clean_username(self) -> str:
        return User.normalize_username(self.cleaned_data["username"])


def plain_password_labels(password: forms.Field, repeat: forms.Field) -> None:
    password.help_text = _("Use 8 characters or more. A few words are easy to remember.")
    repeat.label, repeat.help_text = _("Type the password again"), ""


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": _("The user name or password is not right. Your teacher can help if you forgot it."),
    }


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("Code"),
        help_text=_("It is on your slip, or your teacher shows it to the class."),
        max_length=40,
        widget=forms.TextInput(
            {"autofocus": True, "autocomplete": "off", "autocapitalize": "characters", "spellcheck": "false"}
        ),
    )


class InvitationForm(forms.ModelForm[User]):
    username = forms.CharField(
        label=_("User name"), help_text=_("Leave it empty to make one from the name."), required=False, max_length=150
    )

    class Meta:
        model = User
        fields = ["name", "username", "email"]
        help_texts = {"email": _("Optional. Recount sends no email.")}
        error_messages = USERNAME_ERRORS

    def clean_username(self) -> str:
        return User.normalize_username(self.cleaned_data["username"])


class AccountForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["name", "username", "email", "is_teacher", "is_administrator", "is_active"]
        labels = {"is_teacher": _("Teacher"), "is_administrator": _("Administrator"), "is_active": _("Active")}
        help_texts = {
            "is_teacher": _("Has classes and writes prompts. Unticking this takes them out of the classes they teach."),
            "is_administrator": _("Manages every account and the school’s settings."),
            "is_active": _("An account that is not active cannot sign in. Its work is kept."),
        }
        error_messages = USERNAME_ERRORS

    def clean_username(self) -> str:
        return User.normalize_username(self.cleaned_data["username"])
