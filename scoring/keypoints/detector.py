"""The way in to key-point detection. Importing it does not import torch."""

from scoring.keypoints.findings import Detector
from scoring.keypoints.weights import Weights, active_weights, base_folder


def download_detector() -> None:
    """Fetch the base model of the active weights, unless it is already here."""
    base_folder(active_weights().design.base)


def load_detector(weights: Weights | None = None) -> Detector:
    from scoring.keypoints.trained_detector import TrainedDetector

    return TrainedDetector.load(weights or active_weights())
