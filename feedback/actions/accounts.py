"""What an administrator does to accounts."""

from django.db import transaction
from django.utils.translation import gettext as _

from feedback.actions import slips
from feedback.models import Membership, User
from feedback.usernames import UsernameMaker
from scoring.errors import InputError


@transaction.atomic
def invite_teacher(user: User) -> slips.Slip:
    user.username = user.username or UsernameMaker(User.objects.values_list("username", flat=True)).make(user.name)
    user.is_teacher = True
    user.set_unusable_password()
    user.save()
    return slips.issue([user])[0]


@transaction.atomic
def change_account(user: User) -> slips.Slip | None:
    """Store an edited account. Returns a slip if the change ended its password."""
    administrators = set(User.objects.select_for_update().filter(is_administrator=True, is_active=True).order_by("id"))
    if administrators == {user} and not (user.is_administrator and user.is_active):
        raise InputError(_("This is the only administrator. Make someone else an administrator first."))
    user.save(update_fields=["name", "username", "email", "is_teacher", "is_administrator", "is_active"])
    if not user.is_teacher:
        user.memberships.exclude(role=Membership.Role.LEARNER).delete()
    slip = None
    if user.is_author and user.created_by_id:
        # The class's teachers could have chosen this password, and must not rise with the account.
        user.created_by = None
        user.save(update_fields=["created_by"])
        slip = slips.start_afresh(user)
    if not user.is_active:
        user.sign_in_codes.all().delete()
        return None
    return slip


def reset_account(administrator: User, user: User) -> slips.Slip:
    if user == administrator:
        raise InputError(_("Change your own password on your account’s page."))
    if not user.is_active:
        raise InputError(_("Make the account active first."))
    return slips.start_afresh(user)


def recover_administrator(username: str | None) -> slips.Slip:
    administrators = User.objects.filter(is_administrator=True, is_active=True).order_by("username")
    if not administrators:
        raise InputError("There is no administrator yet. Start the server, and open the link that it prints.")
    chosen = administrators.filter(username=User.normalize_username(username)) if username else administrators
    if len(chosen) != 1:
        raise InputError(f"Name one of the administrators: {', '.join(user.username for user in administrators)}.")
    return slips.issue(chosen)[0]
