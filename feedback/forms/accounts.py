from django.contrib.auth.forms import BaseUserCreationForm

from feedback.models import User


class NewAccountForm(BaseUserCreationForm[User]):
    class Meta:
        model = User
        fields = ["name", "username"]

    def clean_username(self) -> str:
        return User.normalize_username(self.cleaned_data["username"])
