"""What people say about an attempt. It is anchored in audio time, so it outlives any transcript or analysis."""

from django.db import models

from feedback.models.accounts import User
from feedback.models.analyses import VERDICT_CHOICES
from feedback.models.attempts import Attempt
from feedback.models.base import Addressable
from feedback.models.prompts import KeyPoint

MAX_RATING = 4


class Review(models.Model):
    attempt = models.OneToOneField(Attempt, models.CASCADE, related_name="review")
    teacher = models.ForeignKey(User, models.SET_NULL, null=True, related_name="reviews")  # Who changed it last.
    changed_at = models.DateTimeField(auto_now=True)
    revision = models.PositiveIntegerField(default=0)  # A change names the revision it saw, or is refused.
    rating = models.PositiveSmallIntegerField(null=True, blank=True)
    comment = models.TextField(blank=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(rating__lte=MAX_RATING), name="rating_in_range")]

    def __str__(self) -> str:
        return f"Review of {self.attempt_id}"


class Correction(models.Model):
    """A teacher's verdict on a key point. One that agrees with the detector confirms it."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="corrections")
    key_point = models.ForeignKey(KeyPoint, models.PROTECT, related_name="corrections")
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
    text = models.CharField(max_length=100, blank=True)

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
