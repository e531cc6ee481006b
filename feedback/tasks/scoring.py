from feedback.actions import fitting, measuring
from feedback.queues import app
from feedback.tasks import loaded


@app.task(name="measure_delivery")
def measure_delivery() -> None:
    measuring.measure_waiting(loaded.meter)


@app.task(name="fit_scoring_model")
def fit_scoring_model() -> None:
    fitting.fit_waiting()
