from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from feedback.models.base import Addressable


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> User:
        return self.get(username=User.normalize_username(username or ""))


class User(Addressable, AbstractBaseUser):
    """Anyone may practise. Being a learner or teacher of a class is a `Membership`."""

    username = models.CharField(_("user name"), max_length=150, unique=True, validators=[UnicodeUsernameValidator()])
    name = models.CharField(_("name"), max_length=200)
    email = models.EmailField(_("email address"), blank=True)
    is_active = models.BooleanField(default=True)
    is_teacher = models.BooleanField(default=False)
    is_administrator = models.BooleanField(default=False)
    # The class whose roster or join code made this account. Only its teachers may reset the password.
    created_by = models.ForeignKey("Classroom", models.SET_NULL, null=True, blank=True, related_name="accounts")
    hints_first = models.BooleanField(default=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"
    REQUIRED_FIELDS = ["name"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def normalize_username(cls, username: str) -> str:
        # Phones capitalise the first letter, and SQLite ignores case only in ASCII.
        return str(super().normalize_username(username)).lower()

    @property
    def is_author(self) -> bool:
        return self.is_teacher or self.is_administrator


class SignInCode(models.Model):
    """Lets someone choose a password, once. It is on a learner's slip or in a teacher's invitation."""

    user = models.ForeignKey(User, models.CASCADE, related_name="sign_in_codes")
    digest = models.CharField(max_length=64, unique=True)  # The code itself is shown once and never stored.
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Code for {self.user}"


class Tally(models.Model):
    """How much of a rate limit has been spent. It is a row so that every web process sees the same count."""

    key = models.CharField(max_length=64, primary_key=True)  # A digest, because people type passwords as user names.
    count = models.PositiveIntegerField(default=0)
    ends_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.count} until {self.ends_at}"
