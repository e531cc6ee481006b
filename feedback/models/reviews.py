"""What people say about an attempt. It is anchored in audio time, so it outlives any transcript or analysis."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from feedback.models.accounts import User
from feedback.models.analyses import VERDICT_CHOICES, Finding
from feedback.models.attempts import Attempt
from feedback.models.base import Addressable
from feedback.models.prompts import KeyPoint

RUBRIC = (
    (_("Off task"), _("Nothing on the task, or only copied words.")),
    (_("Beginning"), _("A few related ideas. Very hard to follow.")),
    (_("Developing"), _("Main ideas are missing or wrong, or it takes effort to follow.")),
    (_("Good"), _("Most ideas are there and linked. Slips seldom hide the meaning.")),
    (_("Strong"), _("Complete, accurate and easy to follow.")),
)
MAX_RATING = len(RUBRIC) - 1
MAX_COMMENT_CHARACTERS = 5000
MAX_PHRASE_CHARACTERS = 300
MAX_WORD_CHARACTERS = 100


class Review(models.Model):
    attempt = models.OneToOneField(Attempt, models.CASCADE, related_name="review")
    teacher = models.ForeignKey(User, models.SET_NULL, null=True, related_name="reviews")  # Who changed it last.
    changed_at = models.DateTimeField(auto_now=True)
    revision = models.PositiveIntegerField(default=0)  # A change names the revision it saw, or is refused.
    rating = models.PositiveSmallIntegerField(null=True, blank=True)
    comment = models.TextField(blank=True)
    is_finished = models.BooleanField(default=False)  # A teacher has vouched for the whole answer.

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(rating__lte=MAX_RATING), name="rating_in_range")]

    def __str__(self) -> str:
        return f"Review of {self.attempt_id}"


class Correction(models.Model):
    """A teacher's verdict on a key point. One that agrees with the detector confirms it."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="corrections")
    key_point = models.ForeignKey(KeyPoint, models.PROTECT, related_name="corrections")
    # What the teacher was judging. A later analysis may find otherwise, or word the key point otherwise.
    finding = models.ForeignKey(Finding, models.SET_NULL, null=True, blank=True, related_name="corrections")
    verdict = models.CharField(max_length=10, choices=VERDICT_CHOICES)
    stretches = models.JSONField(default=list)  # [start_s, end_s] pairs.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["review", "key_point"], name="one_correction_per_key_point")]

    def __str__(self) -> str:
        return self.verdict


class WordFix(models.Model):
    """What the learner really said, in place of the word that was heard at this time."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="word_fixes")
    start_s = models.FloatField()
    end_s = models.FloatField()
    text = models.CharField(max_length=MAX_WORD_CHARACTERS, blank=True)

    def __str__(self) -> str:
        return self.text


class Dispute(Addressable):
    """A learner's "I did say this"."""

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="disputes")
    key_point = models.ForeignKey(KeyPoint, models.PROTECT, related_name="disputes")
    start_s = models.FloatField()
    end_s = models.FloatField()
    answered_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["attempt", "key_point"], name="one_dispute_per_key_point")]

    def __str__(self) -> str:
        return f"Dispute of {self.attempt_id}"


class SavedPhrase(Addressable):
    """A comment that a teacher uses often."""

    teacher = models.ForeignKey(User, models.CASCADE, related_name="saved_phrases")
    text = models.CharField(max_length=MAX_PHRASE_CHARACTERS)

    class Meta:
        ordering = ["created_at"]
        constraints = [models.UniqueConstraint(fields=["teacher", "text"], name="phrase_saved_once")]

    def __str__(self) -> str:
        return self.text
