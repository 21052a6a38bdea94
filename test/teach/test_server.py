"""Who may use the server, and what it keeps."""

import json
import os
import random
import signal
from urllib.parse import urlsplit

import pytest
from footage import ROAD_BOX, cut, save, scene, taught_model, write_video
from teaching import Server

from roadseg_ros import Model
from roadseg_ros.teach.access import Access

SAMPLE = {"index": 0, "positive": True, "target": "road", "box": ROAD_BOX}
VIEW = {"index": 0, "view": "mask", "target": "road"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    with Server(save(folder / "a.png", scene()), cwd=folder) as server:
        yield server


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.rebound.example:80"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Content-Type": "text/plain"},
    ],
)
def test_other_sites_cannot_teach(server, headers):
    before = server.state()["revision"]
    assert server.request("api/add", SAMPLE, **headers)[0] == 403
    assert server.state()["revision"] == before


def test_the_page_is_on_loopback_and_serves_only_its_own_files(server):
    assert urlsplit(server.url).hostname == "127.0.0.1"
    status, _, headers = server.request("", Host="localhost:9000", Origin="http://localhost:9000")
    assert (status, headers["Content-Security-Policy"].split(";")[0]) == (200, "default-src 'self'")
    assert server.request("api/state", Host="rebound.example")[0] == 403
    assert [server.request(path)[0] for path in ("..%2Fserver.py", "../server.py")] == [404, 404]


def test_every_address_but_loopback_gets_a_token():
    assert not any(Access.for_host(host).token for host in ("127.0.0.1", "::1", "localhost"))
    tokens = {Access.for_host(host).token for host in ("0.0.0.0", "::", "", "10.0.0.7", "drone")}
    assert (len(tokens), min(map(len, tokens))) == (5, 22)


def test_without_the_token_nothing_is_served(flight, tmp_path):
    with Server(flight, "--token", cwd=tmp_path) as server:
        assert server.request("api/state", Host="drone.example")[0] == 200
        assert server.request("api/add", SAMPLE, Origin="http://elsewhere.example")[0] == 403
        server.url = server.url.rsplit("/", 2)[0] + "/"
        for path in ("", "api/state", "main.js", f"{'x' * 22}/api/state", "%C3%A9%ff/"):
            assert server.request(path)[0] == 403


def test_a_bad_request_gets_a_message(server):
    odd = [None, -1, 2**40, 1e300, float("nan"), "", "\ud800", [], [[]], [[1e5, 0]], {}, True, 5]
    stroke = {"index": 0, "positive": False, "target": "road", "stroke": [[3, 4]], "width": 5}
    chance, statuses = random.Random(0), set()
    for _ in range(300):
        path, body = chance.choice(
            [("add", SAMPLE), ("add", stroke), ("view", VIEW), ("remove", {"id": 1})]
        )
        body = body | {chance.choice([*body, "tab"]): chance.choice(odd)}
        statuses.add(server.request(f"api/{path}", body)[0])
    assert statuses == {200, 400}
    assert server.request("api/add", b"[" * 9999)[:2] == (400, b"the request is not valid JSON")


def test_a_killed_session_is_resumed_and_has_not_touched_the_model(flight, tmp_path):
    path = tmp_path / "site.npz"
    taught_model().save(path)
    with Server(flight, "-o", path) as server:
        assert server.request("api/add", SAMPLE)[0] == 200
        assert "another roadseg teach" in Server(flight, "-o", path).output
        server.stop(signal.SIGKILL)
    assert len(Model.load(path).samples) == 3
    was = path.stat().st_mtime
    os.utime(path, (was, was + 3600))
    assert "has changed since" in Server(flight, "-o", path).output
    os.utime(path, (was, was))
    with Server(flight, "-o", path) as server:
        assert "resumed" in server.output
        assert server.stop(signal.SIGTERM) == 0
    assert len(Model.load(path).samples) == 4
    assert sorted(entry.name for entry in tmp_path.iterdir()) == ["flight", "site.npz"]


def test_a_model_is_not_replaced_unasked_nor_written_untouched(flight, tmp_path):
    taught_model().save(tmp_path / "flight.npz")
    before = (tmp_path / "flight.npz").read_bytes()
    assert "--overwrite" in Server(flight, "--from", "general", cwd=tmp_path).output
    with Server(flight, "--from", "general", "--overwrite", "--method=hs", cwd=tmp_path) as server:
        assert server.state()["samples"] == []
    assert (tmp_path / "flight.npz").read_bytes() == before


def test_a_port_in_use_is_one_line(server, flight, tmp_path):
    second = Server(flight, "--port", urlsplit(server.url).port, cwd=tmp_path)
    assert (second.stop(), second.output.count("\n")) == (1, 1)
    assert "--port" in second.output


def test_the_timeline_of_a_truncated_video_shrinks_to_what_is_there(tmp_path):
    with Server(cut(write_video(tmp_path / "a.avi", 40), 0.6), cwd=tmp_path) as server:
        status, message, _ = server.request("api/view", VIEW | {"index": 35})
        assert (status, message) == (400, b"the recording ends before frame 35")
        assert server.state()["feed"]["count"] == 35
        assert (
            json.loads(server.request("api/view", VIEW | {"index": 2})[2]["X-Facts"])["index"] == 2
        )
