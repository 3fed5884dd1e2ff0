"""The server, as programs and crowds meet it."""

import http.client
import json
import re
import socket
import subprocess
import sys
import threading

import anyio
import httpx
import psutil
import pytest
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError
from starlette.applications import Starlette

from bench import crowd
from demo.routes import Lane
from tests.conftest import ROOT
from tests.saved_files import BLANK, BROKEN, READABLE


@pytest.fixture(scope="module")
def client(server):
    return Client(server.url, verbose=False)


def test_predict_gives_what_the_command_line_prints(client, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved = READABLE | BLANK | BROKEN
    for name, content in saved.items():
        (tmp_path / name).write_bytes(content)
    printed = command("zoo", "predict", "--json", "--model", "lenet5", *saved).out.splitlines()
    for name, line in zip(saved, printed, strict=True):
        assert client.predict(handle_file(name), "lenet5", api_name="/predict") == json.loads(line)


def test_predict_is_the_only_endpoint(client):
    described = client.view_api(return_format="dict")
    assert (list(described["named_endpoints"]), described["unnamed_endpoints"]) == (
        ["/predict"],
        {},
    )


def test_a_visitor_cannot_name_a_path(client, server, tmp_path):
    (tmp_path / "a.png").write_bytes(BLANK["white.png"])
    run = "tests/stored/run-1"
    with pytest.raises(AppError, match="no such variant"):
        client.predict(handle_file(tmp_path / "a.png"), run, api_name="/predict")
    with crowd.connection(server) as post:
        assert post("strokes", {"variant": run, "strokes": []})[0] == 400


def test_an_address_is_refused_and_not_fetched(client):
    with socket.create_server(("127.0.0.1", 0)) as ours:
        ours.setblocking(False)
        address = f"http://127.0.0.1:{ours.getsockname()[1]}/a.png"
        with pytest.raises(AppError, match="fetches no addresses"):
            client.predict(handle_file(address), "lenet5", api_name="/predict")
        assert httpx.get(f"{client.src.rstrip('/')}/gradio_api/file={address}").status_code == 404
        with pytest.raises(BlockingIOError):
            ours.accept()


@pytest.mark.parametrize(
    ("route", "body", "told"),
    [
        ("strokes", b"{", "Invalid JSON"),
        ("strokes", {"variant": "lenet5", "strokes": [[[1, 1e9]]]}, "strokes.0.0.1"),
        ("strokes", {"variant": "lenet5", "strokes": [[[1, float("nan")]]]}, "strokes.0.0.1"),
        ("strokes", {"variant": "lenet5", "strokes": [[]]}, "at least 1"),
        ("strokes", {"variant": "lenet5", "strokes": [[[0, 0], [600, 400]] * 999]}, "too long"),
        ("strokes", {"variant": ["lenet5"], "strokes": []}, "variant"),
        ("inside", {"variant": "lenet5", "image": "AAAA"}, "784 bytes"),
        ("compare", {"parts": "many"}, "parts"),
        ("photo?variant=lenet5", b"words", "not an image"),
    ],
)
def test_a_malformed_value_gets_a_clear_error_and_harms_nothing(server, route, body, told):
    with crowd.connection(server) as post:
        status, answer = post(route, body)
        assert status == 400
        assert told in answer["error"]
        assert post("strokes", crowd.drawing(7, "lenet_sketch"))[1]["reading"]["text"] == "7"


@pytest.mark.parametrize(
    "path", ["/zoo/strokes", "/zoo/photo", "/gradio_api/queue/join", "/gradio_api/upload"]
)
def test_an_oversized_request_is_refused_from_its_header(server, path):
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=10)
    connection.request("POST", path, headers={"Content-Length": "60000000"})
    response = connection.getresponse()
    assert response.status == 413
    assert "limit" in json.load(response)["error"]


def test_thirty_visitors_each_get_their_own_answers_and_nothing_is_kept(server, uploads):
    before = set(uploads.rglob("*"))
    _, wrong = crowd.visit_together(server, "lenet_sketch", 5)
    assert wrong == 0
    assert set(uploads.rglob("*")) <= before


def test_a_full_queue_says_so():
    release = threading.Event()
    app = Starlette(routes=[Lane(at_once=1, waiting=1).route("slow", lambda *_: release.wait(10))])
    answers = []

    async def three_at_once():
        async def ask():
            answers.append(await visitor.post("http://page/zoo/slow"))
            release.set()

        async with (
            httpx.AsyncClient(transport=httpx.ASGITransport(app)) as visitor,
            anyio.create_task_group() as group,
        ):
            for _ in range(3):
                group.start_soon(ask)

    thread = threading.Thread(target=anyio.run, args=[three_at_once])
    thread.start()
    thread.join()
    assert [answer.status_code for answer in answers] == [503, 200, 200]
    assert "queue is full" in answers[0].json()["error"]


def test_the_server_is_on_loopback_alone(server):
    connections = psutil.Process(server.process.pid).net_connections()
    ends = {
        end.ip for connection in connections for end in (connection.laddr, connection.raddr) if end
    }
    assert ends == {"127.0.0.1"}


@pytest.mark.parametrize(
    ("language", "program", "printed"),
    [("python", sys.executable, "42"), ("bash", "bash", '"text": "42"')],
)
def test_the_documented_examples_work(server, tmp_path, language, program, printed):
    (example,) = re.findall(
        f"```{language}\n(.*?)```", (ROOT / "docs" / "page.md").read_text(), re.DOTALL
    )
    (tmp_path / "photo.jpg").write_bytes(READABLE["exif 6.jpg"])
    example = example.replace("http://127.0.0.1:7860", server.url)
    assert printed in subprocess.check_output([program, "-c", example], cwd=tmp_path, text=True)
