from feedback.actions import answering, fitting, measuring, prompt_jobs
from feedback.queues import app
from feedback.tasks import loaded


@app.task(name="work_on_answers")
def work_on_answers() -> None:
    """Do whatever is most urgent. The message names no attempt, because brokers cannot keep our order."""
    answering.work_on_answers(loaded.transcriber(), loaded.detector())


@app.task(name="sweep")
def sweep() -> None:
    # Also warms the models in a process that has just started, before its first learner.
    loaded.transcriber()
    loaded.detector()
    answering.sweep()
    prompt_jobs.sweep()
    measuring.sweep()
    fitting.sweep()
