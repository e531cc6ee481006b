from django import template

from feedback.actions.marking_again import Progress, progress
from feedback.models import Assignment

register = template.Library()


@register.filter
def marking_again(assignment: Assignment) -> Progress:
    return progress(assignment)
