import http.client
import json
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support.cast import MIXED_ANSWER, answer, hand_in, make_assignment, signed_in
from tests.support.doubles import work
from tests.support.sockets import open_socket


def path_of(attempt):
    return f"/sockets/attempts/{attempt.id}/"


def test_the_socket_sends_the_stored_state_and_then_the_result(site, cast):
    attempt = hand_in(cast.learner, cast.prompt)
    with open_socket(site, path_of(attempt), signed_in(cast.learner)) as socket:
        assert json.loads(socket.recv(60)) == {"state": "queued", "place": 1}
        work(MIXED_ANSWER)
        while "result" not in (status := json.loads(socket.recv(60))):
            pass
    assert status["result"]["transcript"] == MIXED_ANSWER
    assert status["result"]["key_points"][0] == {"verdict": "full", "spans": [[1, 6]]}


def test_a_held_result_is_not_sent(site, cast):
    attempt = answer(cast.learner, cast.prompt, make_assignment(cast.classroom, cast.prompt, mode="test"))
    with open_socket(site, path_of(attempt), signed_in(cast.learner)) as socket:
        assert json.loads(socket.recv(60)) == {"state": "done"}


def test_a_page_from_another_port_cannot_open_a_socket(site, cast):
    with pytest.raises(InvalidStatus, match="403"):
        open_socket(site, path_of(hand_in(cast.learner, cast.prompt)), signed_in(cast.learner), "http://127.0.0.1:1")


def test_the_socket_ends_when_its_user_signs_out(site, cast):
    client = signed_in(cast.learner)
    with open_socket(site, path_of(hand_in(cast.learner, cast.prompt)), client) as socket:
        socket.recv(60)
        client.post("/sign-out/")
        with pytest.raises(ConnectionClosed):
            socket.recv(60)


def test_a_huge_request_is_refused_before_it_is_read(site):
    connection = http.client.HTTPConnection(urlsplit(site).netloc, timeout=60)
    connection.request("POST", "/sign-in/", headers={"Content-Length": str(10 * 1024**3)})
    assert connection.getresponse().status == 413
