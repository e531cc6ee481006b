from django.db import models
from django.utils.translation import gettext_lazy as _

from feedback.models.accounts import User
from feedback.models.base import Addressable
from feedback.models.prompts import Prompt


class Classroom(Addressable):
    name = models.CharField(max_length=200)
    join_code = models.CharField(max_length=12, unique=True, null=True, blank=True)  # None: closed.
    archived = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name

    def learners(self) -> models.QuerySet[User]:
        return User.objects.filter(memberships__classroom=self, memberships__role=Membership.Role.LEARNER)


class Membership(Addressable):
    class Role(models.TextChoices):
        LEARNER = "learner", _("Learner")
        TEACHER = "teacher", _("Teacher")
        # A class sees its teachers' private prompts, so nobody becomes a co-teacher without agreeing.
        INVITED = "invited", _("Invited to teach")

    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)
    # Accommodations, which hold for every assignment of the class.
    extra_time_percent = models.PositiveSmallIntegerField(default=0)
    listening_transcript = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["classroom", "user"], name="one_membership_per_class")]

    def __str__(self) -> str:
        return f"{self.user} in {self.classroom}"


class Assignment(Addressable):
    class Mode(models.TextChoices):
        PRACTICE = "practice", _("Practice")
        TEST = "test", _("Test")

    class Counting(models.TextChoices):
        FIRST = "first", _("The first attempt")
        LAST = "last", _("The last attempt")
        BEST = "best", _("The best attempt")

    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="assignments")
    title = models.CharField(max_length=200)
    mode = models.CharField(max_length=10, choices=Mode, default=Mode.PRACTICE)
    opens_at = models.DateTimeField()
    due_at = models.DateTimeField(null=True, blank=True)
    attempts_allowed = models.PositiveSmallIntegerField(null=True, blank=True)  # For each prompt. None: any number.
    counting = models.CharField(max_length=10, choices=Counting, default=Counting.FIRST)
    hints_first = models.BooleanField(default=False)
    released_at = models.DateTimeField(null=True, blank=True)  # When a test's feedback was given out.

    def __str__(self) -> str:
        return self.title

    @property
    def is_test(self) -> bool:
        return self.mode == self.Mode.TEST

    @property
    def holds_feedback(self) -> bool:
        return self.is_test and self.released_at is None


class AssignedPrompt(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="assigned")
    prompt = models.ForeignKey(Prompt, models.PROTECT, related_name="assigned")
    number = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["assignment", "prompt"], name="prompt_assigned_once")]

    def __str__(self) -> str:
        return f"{self.prompt} in {self.assignment}"


class Extension(models.Model):
    """One learner's own due time."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="extensions")
    learner = models.ForeignKey(User, models.CASCADE, related_name="extensions")
    due_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "learner"], name="one_extension_per_learner")]

    def __str__(self) -> str:
        return f"{self.learner} until {self.due_at}"
