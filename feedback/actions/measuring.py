"""Keeping the list of transcripts whose audio is still to be measured."""

from feedback.models import Measures, Transcript


def flags_so_far(transcript: Transcript) -> list[str]:
    """Put the transcript on the list, and hold its row so that no flag slips between it and a new analysis."""
    measures, _ = Measures.objects.select_for_update().get_or_create(transcript=transcript)
    return list(measures.flags)
