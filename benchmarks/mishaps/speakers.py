"""Learners whose browsers, like the real outbox, send each request until it is acknowledged, and then forget it."""

import hashlib
import json
import random
import threading
import time
import uuid
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from http.client import HTTPException
from queue import SimpleQueue
from typing import Any, Self

from benchmarks.installation import ROOT
from benchmarks.learner import WAITING, Learner
from benchmarks.mishaps.clusters import Cluster
from benchmarks.mishaps.entry import POISON
from benchmarks.recordings import Recording, as_webm
from scoring.speech.decoding import SAMPLE_RATE, decode

SPEECH = ROOT / "tests" / "fixtures" / "bike-share-answer.opus"
SPEECH_S = 4
MUXER_NAME = b"Lavf"  # With its version, a stretch of the header that can be written over harmlessly.
REPEATED_SHARE = 0.25
MOST_BETWEEN_CHUNKS_S = 0.4
RETRY_S = 0.5
STUCK_AFTER_S = 240  # With no attempt ending in all that time.


@dataclass
class Answer:
    recording: Recording
    poisoned: bool
    seed: float
    path: str = ""
    session: str = ""
    is_sent: bool = False
    state: str = "recording"

    @property
    def attempt_id(self) -> str:
        return self.path.split("/")[-2]

    def as_sent(self) -> dict[str, Any]:
        digest, duration_s = hashlib.sha256(self.recording.webm).hexdigest(), self.recording.duration_s
        return {"attempt_id": self.attempt_id, "digest": digest, "duration_s": duration_s, "poisoned": self.poisoned}


class Speakers:
    def __init__(self, cluster: Cluster, chance: random.Random) -> None:
        self.cluster, self.chance = cluster, chance
        self.answers: list[Answer] = []
        self.next_wave = 1
        self.refusals = 0
        self._webm = as_webm(decode(SPEECH)[: SPEECH_S * SAMPLE_RATE])
        self._sending: list[Future[None]] = []
        self._threads = ThreadPoolExecutor(len(cluster.sessions))
        self._stopping = threading.Event()
        self._idle_sessions: SimpleQueue[str] = SimpleQueue()
        for session in cluster.sessions:
            self._idle_sessions.put(session)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        self._threads.shutdown(cancel_futures=True)

    def begin(self, count: int | None = None, poisoned: bool = False) -> None:
        """Every recording has different bytes, so that one stored in another's place is noticed."""
        for _ in range(count or self.next_wave):
            label, at = POISON if poisoned else b"%08d" % len(self.answers), self._webm.index(MUXER_NAME)
            webm = self._webm[:at] + label + self._webm[at + len(label) :]
            self.answers.append(answer := Answer(Recording(webm, "", SPEECH_S), poisoned, self.chance.random()))
            self._sending.append(self._threads.submit(self._speak, answer))

    def wait_until_sent(self) -> None:
        deadline = time.monotonic() + STUCK_AFTER_S
        while wait(self._sending, timeout=1).not_done:
            self.cluster.revive()
            assert time.monotonic() < deadline, "The server no longer takes recordings."
        for sending in self._sending:
            sending.result()

    def wait_for_marking(self, at_most_s: float) -> bool:
        """Until a worker is in the middle of a sound answer, if that is seen before they are all marked."""
        deadline = time.monotonic() + at_most_s
        while time.monotonic() < deadline:
            unmarked = [answer for answer in self.answers if answer.state in WAITING and not answer.poisoned]
            if not unmarked:
                break
            for answer in [answer for answer in unmarked if answer.is_sent][:3]:
                was = answer.state
                if self._look_at(answer) == "analysing" != was:
                    return True
            time.sleep(0.03)
        return False

    def wait_for_outcomes(self, again: bool = False) -> None:
        self.wait_until_sent()
        waiting = [answer for answer in self.answers if again or answer.state in WAITING]
        deadline = time.monotonic() + STUCK_AFTER_S
        while waiting and time.monotonic() < deadline:
            self.cluster.revive()
            still = [answer for answer in waiting if self._look_at(answer) in WAITING]
            if len(still) < len(waiting):
                deadline = time.monotonic() + STUCK_AFTER_S
            time.sleep(0.5 + len(waiting := still) / 20)

    def sound_but_failed(self) -> list[Answer]:
        return [answer for answer in self.answers if answer.state == "failed" and not answer.poisoned]

    def _look_at(self, answer: Answer) -> str:
        learner = Learner(self.chance.choice(self.cluster.ports), answer.session)
        try:
            answer.state = json.loads(learner.request("GET", f"{answer.path}status/")[1])["state"]
        except OSError, HTTPException, ValueError:
            answer.state = "queued"  # Unknown, so it is asked for again.
        return answer.state

    def _speak(self, answer: Answer) -> None:
        chance, answer.session = random.Random(answer.seed), self._idle_sessions.get()
        try:
            answer.path = self._post(answer, chance, f"/prompts/{self.cluster.prompt_id}/start/")
            take, chunks = f"{answer.path}takes/{uuid.uuid4()}/", answer.recording.chunks()
            requests = [(f"{take}chunks/{number}/", data) for number, (_, data) in enumerate(chunks)]
            requests.append((f"{take}stop/{len(chunks)}/", b""))
            requests += [request for request in requests if chance.random() < REPEATED_SHARE]
            if chance.random() < 0.5:
                chance.shuffle(requests)
            for path, body in requests:
                time.sleep(chance.uniform(0, MOST_BETWEEN_CHUNKS_S))
                self._post(answer, chance, path, body)
            answer.is_sent = True
        finally:
            self._idle_sessions.put(answer.session)

    def _post(self, answer: Answer, chance: random.Random, path: str, body: bytes = b"") -> str:
        while True:
            try:
                response, _ = Learner(chance.choice(self.cluster.ports), answer.session).request("POST", path, body)
            except OSError, HTTPException:
                self.refusals += 1
                if self._stopping.wait(RETRY_S):
                    raise
            else:
                location = response.headers.get("Location", "")
                assert response.status == 204 or location.startswith("/attempts/"), "The learner was signed out."
                return location
