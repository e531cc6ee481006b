from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from feedback.models.base import Addressable


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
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
