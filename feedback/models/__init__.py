from feedback.models.accounts import SignInCode, Tally, User
from feedback.models.analyses import Analysis, Finding, Transcript
from feedback.models.attempts import Attempt, Chunk
from feedback.models.classes import AssignedPrompt, Assignment, Classroom, Extension, Membership
from feedback.models.operations import AuditEntry, Heartbeat, PendingDeletion, Retention, SchoolWeights
from feedback.models.prompt_jobs import PromptJob
from feedback.models.prompts import KeyPoint, Prompt, PromptVersion, Wording
from feedback.models.reviews import Correction, Dispute, Review, SavedPhrase, WordFix
from feedback.models.scoring import Fit, Measures
from feedback.models.sightings import Sighting
from feedback.models.sources import ListeningTranscript, Narration, SourceLink

__all__ = [
    "Analysis",
    "AssignedPrompt",
    "Assignment",
    "Attempt",
    "AuditEntry",
    "Chunk",
    "Classroom",
    "Correction",
    "Dispute",
    "Extension",
    "Finding",
    "Fit",
    "Heartbeat",
    "KeyPoint",
    "ListeningTranscript",
    "Measures",
    "Membership",
    "Narration",
    "PendingDeletion",
    "Prompt",
    "PromptJob",
    "PromptVersion",
    "Retention",
    "Review",
    "SavedPhrase",
    "SchoolWeights",
    "Sighting",
    "SignInCode",
    "SourceLink",
    "Tally",
    "Transcript",
    "User",
    "WordFix",
    "Wording",
]
