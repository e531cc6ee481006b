"""Celery's entry points. They are queued by name, so the web process never imports a model."""

from feedback.tasks import answers, operations, prompts, scoring

__all__ = ["answers", "operations", "prompts", "scoring"]
