from feedback.actions import prompt_work
from feedback.queues import app
from feedback.tasks import loaded


@app.task(name="check_prompts")
def check_prompts() -> None:
    prompt_work.check_prompts(loaded.transcriber(), loaded.detector())


@app.task(name="work_on_prompts")
def work_on_prompts() -> None:
    prompt_work.work_on_prompts(loaded.transcriber, loaded.detector)
