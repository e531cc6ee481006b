import uuid

from django.db import models
from django.utils import timezone


class Addressable(models.Model):
    """Something that appears in a URL, and so has an id that cannot be guessed."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        abstract = True
