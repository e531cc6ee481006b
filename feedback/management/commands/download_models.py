from typing import Any

from django.core.management.base import BaseCommand

from scoring.model_store import ModelSettings


class Command(BaseCommand):
    help = "Download and prepare the models that are not yet in the models folder."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        from scoring.keypoints.detector import download_detector
        from scoring.speech import synthesis
        from scoring.speech.transcriber import download_recogniser

        download_recogniser(ModelSettings.from_environment())
        download_detector()
        if synthesis.is_available():
            synthesis.download_voices()
