"""A real server on loopback, with plain requests."""

import http.client
import json
import re
import subprocess
import sys

import pytest
from command import FEWEST, HARD_5X5


def start(port, route, body, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
    connection.request(
        "POST", f"/api/{route}", json.dumps(body), {"Content-Type": "application/json", **headers}
    )
    return connection.getresponse()


def post(port, route, body, **headers):
    response = start(port, route, body, **headers)
    return response.status, json.loads(response.read().splitlines()[-1])


def test_routes(port):
    assert post(port, "position", {"position": "1 2/0 3", "moves": "3"})[1]["solved"]
    assert post(port, "solve", {"position": "8 6 7/2 5 4/3 0 1"})[1]["solution"]["length"] == 31
    assert post(port, "deal", {"puzzle": "2x2", "distance": 6})[1]["position"] == "0 3/2 1"
    assert (
        post(port, "solve", {"position": HARD_5X5, "time_limit": 0.2})[1]["solution"]["status"] == "bounded"
    )


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        ({"puzzle": "3x3"}, {"Host": "elsewhere.example"}, 400),
        ({"puzzle": "3x3"}, {"Origin": "http://elsewhere.example"}, 403),
        ({"puzzle": "3x3"}, {"Content-Type": "text/plain"}, 415),
        ({"position": "1 " * 40_000}, {}, 413),
        ({"puzzle": "100x100"}, {}, 400),
        ({"position": ["1"]}, {}, 400),
        ({"position": "1 1/2 3"}, {}, 400),
    ],
)
def test_refusals(body, headers, status, port):
    code, answer = post(port, "position", body, **headers)
    assert (code, list(answer)) == (status, ["error"])


def test_a_request_names_no_file(port, tmp_path):
    (tmp_path / "swap.gap").write_text("a:=(1,2);")
    assert "Unknown puzzle" in post(port, "position", {"puzzle": str(tmp_path / "swap.gap")})[1]["error"]


def test_searches_are_few_and_can_be_cancelled(port):
    running = [start(port, "solve", {"position": HARD_5X5}) for _ in range(2)]
    assert post(port, "hint", {"position": "1 2/0 3"})[0] == 429
    for response in running:
        assert post(port, "cancel", json.loads(response.readline()))[1] == {"cancelled": True}
    for response in running:
        assert json.loads(response.read().splitlines()[-2])["solution"]["status"] == "bounded"
    assert post(port, "hint", {"position": "1 2/0 3"})[1]["solution"]["moves"] == ["3"]


@pytest.mark.parametrize(
    ("puzzle", "metric", "made"), [("3x3x3", "slice-turn", "M U S'"), ("4x4x4", "half-turn", "D L Uw")]
)
def test_a_solution_goes_on_from_moves_that_turned_the_whole_puzzle(puzzle, metric, made, port):
    asked = {"puzzle": puzzle, "metric": metric, "moves": made}
    moves = post(port, "solve", asked)[1]["solution"]["moves"]
    assert len(moves) == 3
    assert post(port, "position", asked | {"moves": " ".join([made, *moves])})[1]["solved"]


@pytest.mark.parametrize(
    "puzzle", ["4x4", "3x3x3", "2x2x2", "7x7x7", "skewb", "burnt-pancake:8", "topspin:12,4"]
)
def test_all_that_is_offered_can_be_chosen(puzzle, port):
    offer = post(port, "position", {"puzzle": puzzle})[1]
    for choice in [
        *({"goal": each} for each in offer["goals"]),
        *({"metric": each} for each in offer["metrics"]),
    ]:
        code, answer = post(port, "position", {"puzzle": puzzle, **choice, "position": offer["example"]})
        assert (code, answer | choice) == (200, answer)


@pytest.mark.parametrize("puzzle", ["2x2x2", "3x3x3", "5x5x5", "pyraminx", "skewb", "megaminx"])
def test_a_painting_is_read_and_any_one_slip_is_marked(puzzle, port):
    shown = post(port, "position", {"puzzle": puzzle, "moves": "R U L"})[1]
    fills = [face["fill"] for face in shown["faces"]]
    colours = [fills.index(patch["fill"]) for patch in shown["drawing"]["patches"]]
    assert post(port, "paint", {"puzzle": puzzle, "colours": colours})[1]["solvable"]
    colours[1] = (colours[1] + 1) % len(fills)
    answer = post(port, "paint", {"puzzle": puzzle, "colours": colours})[1]
    assert 1 in answer["stickers"]
    assert shown["faces"][colours[1]]["colour"] in answer["fault"]
    assert post(port, "paint", {"puzzle": puzzle, "colours": colours[1:]})[0] == 400


def test_a_script_keeps_its_type_whatever_the_system_says():
    script = (
        "import mimetypes, sys; mimetypes.add_type('text/plain', '.js')\n"
        "import uvicorn; from fewest.__main__ import main\n"
        "uvicorn.Server.run = lambda *_, **__: print('Type:', mimetypes.guess_type('a.js')[0])\n"
        "main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, "serve", "--port", "0"], capture_output=True, text=True, timeout=120
    )
    assert "Type: text/javascript" in done.stdout, done.stderr


def test_an_open_address_needs_its_token():
    command = [*FEWEST, "serve", "--port", "0", "--host", "0.0.0.0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port, token = re.search(r":(\d+)/\?token=(\S{32}) ", server.stderr.readline()).groups()
            for given, status in [("", 401), ("token wrong", 401), (f"token {token}", 200)]:
                connection = http.client.HTTPConnection("127.0.0.1", int(port))
                headers = {"Content-Type": "application/json", "Authorization": given}
                connection.request("POST", "/api/position", '{"puzzle": "3x3"}', headers)
                assert connection.getresponse().status == status
        finally:
            server.kill()
