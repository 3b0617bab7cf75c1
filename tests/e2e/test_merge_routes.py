"""Sweeps, dry runs, single keys, /data and the schedule, over HTTP."""
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.tools import quads
from tests.tools.check_merge import expect
from tests.tools.faults import Faults, at_update
from tests.tools.make_persons import make_persons
from tests.tools.make_tangles import make_tangles
from tests.tools.oxigraph import Oxigraph
from tests.tools.people import delta, iri, pair, pairs, person, retired, rrn, typed
from tests.tools.program import ROOT, wait_until
from tests.tools.sweeps import exported, plans_of, sweep
from tests.tools.vocabulary import NOTATION

NQUADS = {"Content-Type": "application/n-quads"}


def standing(server):
    report = server.get("/report").json
    return report["duplicates"], report["held"], report["rejected"]


@pytest.fixture
def front(oxigraph, proxy):
    """A store whose requests are recorded."""
    return proxy(oxigraph)


@pytest.fixture
def loaded(serve, tmp_path):
    """loaded(quads) serves them from the embedded store."""
    def load(data, **options):
        (tmp_path / "persons.nq").write_bytes(quads.as_nquads(data))
        return serve("--load", tmp_path / "persons.nq", **options)

    return load


def counts(job):
    return [job[name] for name in ("state", "groups", "merged", "held", "failed")]


def decisions(plans):
    parts = "key", "master", "retired", "retired_nodes", "fields", "add", "remove", "reason"
    return sorted(([plan.get(part) for part in parts] for plan in plans), key=str)


@pytest.mark.parametrize("store", ["virtuoso", "oxigraph"], indirect=True)
def test_a_dry_run_plans_what_the_sweep_does_and_a_second_sweep_does_nothing(serve, store, proxy):
    store.load({*make_persons(200, seed=7, messy=True), *make_tangles(range(200, 260))})
    before, front = store.dump(), proxy(store)
    expected = expect(before)
    server = serve("--endpoint", front.endpoint)
    assert standing(server) == (expected.duplicates, 0, 0)
    dry = sweep(server, "?dry-run")
    assert front.updates == [] and server.get("/reviews").json["reviews"] == []

    real = sweep(server, "/")
    assert counts(real) == counts(dry) == [
        "done", expected.duplicates, expected.merged, len(expected.held), 0]
    assert decisions(plans_of(server, real)) == decisions(plans_of(server, dry))
    assert not expected.differences(store.dump())

    front.requests.clear()
    assert sweep(server)["merged"] == 0 and front.updates == []
    left = len(expected.held)
    assert standing(server) == (left, left, 0)
    assert len(server.get("/jobs").json["jobs"]) == 3


def test_a_plan_lists_exactly_the_quads_that_change(loaded):
    before = quads.read(ROOT / "tests" / "cases" / "first-found-or-majority.trig")
    server = loaded(before)
    plan = server.post(f"/reconciliate/{71041212366}?dry-run").json
    assert server.post(f"/reconciliate/{plan['key']}").status == 204
    after = exported(server)
    assert quads.parse("\n".join(plan["add"])) == after - before
    assert quads.parse("\n".join(plan["remove"])) == before - after
    assert any(field["beaten"] for field in plan["fields"])
    assert all(value["member"] and value["graph"]
               for field in plan["fields"] for value in field["chosen"])


def test_only_a_clear_request_merges(loaded):
    server = loaded(pairs(2))
    for path, accepted in ("/reconciliate", 202), (f"/reconciliate/{rrn(0)}", 200):
        for query in "dry-run", "dry-run=true", "dry-run=1":
            assert server.post(f"{path}?{query}").status == accepted
        for query in ("dryrun", "dryrun=true", "dry-run=yes", "dry_run=1", "Dry-Run", "dry-run=2",
                      "dry-run=0&dry-run=1", "strategy=best"):
            refused = server.post(f"{path}?{query}")
            assert refused.status == 400 and refused.json["errors"][0]["title"], query
        assert server.get(path).status == 405
    sweep(server, "?dry-run")
    assert exported(server) == set(pairs(2))
    assert server.post(f"/reconciliate/{rrn(0)}?dry-run=false").status == 204
    assert sweep(server, "?dry-run=0")["merged"] == 1
    assert retired(exported(server)) == {"b0", "b1"}


def test_a_dry_run_asked_for_in_the_body_merges_nothing(loaded):
    server = loaded(pair())
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    for path in "/reconciliate", f"/reconciliate/{rrn(0)}":
        assert 400 <= server.post(path, "dry-run=true", headers=form).status < 500
        assert 400 <= server.post(path, json={"dry-run": True}).status < 500
    assert exported(server) == set(pair())


def test_one_key_takes_at_most_eight_requests(serve, store, proxy):
    store.load(ROOT / "tests" / "cases" / "public-graph.trig")
    expected, front = expect(store.dump()), proxy(store)
    server = serve("--endpoint", front.endpoint)
    assert server.post("/reconciliate/71.04.12-123.66").status == 204
    assert not expected.differences(store.dump())
    # mu-authorization joins removals that Virtuoso only carries out one graph at a time.
    most = 12 if getattr(store, "flavour", "") == "mu-auth" else 8
    # A process asks once about the default graph, and learns once that Oxigraph reorders a UNION.
    assert len(front.requests) <= most + 1 + isinstance(store, Oxigraph)


def test_one_key_finds_the_usual_spellings_and_nobody_else(serve, store):
    number = "01010100126"
    spellings = [f'"{number}"', '"01.01.01-001.26"', '"1010100126"', typed(number, "string")]
    store.load([(s, p, spelling if p == NOTATION else o, g) for n, spelling in enumerate(spellings)
                for s, p, o, g in person(f"p{n}")] + pair())
    assert serve("--endpoint", store.endpoint).post("/reconciliate/1010100126").status == 204
    assert retired(store.dump()) == {"p1", "p2", "p3"}


def test_one_key_says_why_it_did_nothing(serve, front):
    front.load(ROOT / "tests" / "cases" / "held.trig")
    server = serve("--endpoint", front.endpoint)
    for key, reason in ("71041212366", "strangers"), ("12345678901", "unchecked-key"):
        held = server.post(f"/reconciliate/{key}")
        assert (held.status, held.json["reason"]) == (409, reason)
    assert "key_check" in held.text
    for nobody in rrn(5), "00000000000", "1%22%7D%7D%3BDROP%20ALL%23", "1%0A%5C", "%C3%A912":
        assert server.post(f"/reconciliate/{nobody}").status == 204
    assert server.post("/reconciliate/12%FF%00").status in (204, 400)
    assert front.updates == []


def test_overlapping_requests_merge_each_group_once(serve, front):
    front.load(pairs(12))
    server = serve("--endpoint", front.endpoint)
    paths = [f"/reconciliate/{rrn(n % 12)}" if n % 9 else "/reconciliate" for n in range(48)]
    with ThreadPoolExecutor(6) as pool:
        assert {reply.status for reply in pool.map(server.post, paths)} == {202, 204}
    sweep(server)
    assert not expect(pairs(12)).differences(front.dump())
    assert len(server.get("/merges").json["merges"]) == 12


def test_work_that_arrives_during_a_sweep_does_not_wait_for_its_end(serve, front):
    front.load(pairs(200))
    server = serve("--endpoint", front.endpoint)
    front.faults = Faults(delay=1, delay_seconds=0.2, updates_only=True)
    first = server.post("/reconciliate").headers["Location"]
    wait_until(lambda: front.updates)
    followers = {server.post("/reconciliate").headers["Location"] for _ in range(3)}
    assert len(followers) == 1
    assert server.post("/delta", json=delta(pair(198))).status == 202
    assert server.post(f"/reconciliate/{rrn(199)}").status == 204
    front.faults = Faults()
    assert server.wait_for_job(first)["merged"] == 198
    assert server.wait_for_job(followers.pop())["merged"] == 0
    assert not expect(pairs(200)).differences(front.dump())


def test_sigterm_finishes_the_batch(serve, front):
    front.load(pairs(300))
    server = serve("--endpoint", front.endpoint)
    signalled = threading.Event()

    def terminate():
        server.process.send_signal(signal.SIGTERM)
        wait_until(lambda: "Stopping" in server.log)
        signalled.set()

    front.faults = Faults(before=at_update(1, terminate), delay=1, updates_only=True)
    server.post("/reconciliate")
    assert signalled.wait(30) and server.process.wait(30) == 0
    after = front.dump()
    done = {int(name[1:]) for name in retired(after)}
    assert 0 < len(done) < 300
    assert after == {quad for n in range(300)
                     for quad in (expect(pair(n)).quads if n in done else pair(n))}


def test_loading_again_brings_nobody_back(loaded, tmp_path):
    server = loaded(pair())
    sweep(server)
    merged = exported(server)
    server.restart()
    assert exported(server) == merged
    with (tmp_path / "persons.nq").open("a") as file:
        file.write(quads.to_text(person("new", rrn(1))))
    server.restart()
    assert exported(server) == merged | set(person("new", rrn(1)))


def test_posted_data_acts_as_a_delta(serve):
    server = serve()
    assert server.post("/data", quads.to_text(person("a")), headers=NQUADS).status == 202
    trig = "<%s> { %s }" % (iri("aalst")[1:-1], quads.to_text(q[:3] for q in person("b")))
    posted = server.post("/data", trig, headers={"Content-Type": "application/trig; charset=utf-8"})
    assert posted.json == {"quads": 6}
    expected = expect(person("a") + person("b", graph="aalst"))
    wait_until(lambda: exported(server) == expected.quads)
    assert server.get("/data").headers["Content-Type"] == "application/n-quads"


def test_bad_data_is_refused_whole(serve, oxigraph):
    server, text = serve(), quads.to_text(pair())
    refused = server.post("/data", text + "<urn:a> <urn:b> .\n", headers=NQUADS)
    assert refused.status == 400 and "line 13" in refused.text
    assert server.post("/data", text, headers={"Content-Type": "text/csv"}).status == 415
    assert exported(server) == set()
    remote = serve("--endpoint", oxigraph.endpoint)
    assert remote.get("/data").status == remote.post("/data", text, headers=NQUADS).status == 404


def test_the_schedule_sweeps_only_when_set(loaded):
    unscheduled = loaded(pair())
    scheduled = loaded(pair(), env={"RECONCILIATION_CRON_PATTERN": "* * * * * *"})
    wait_until(lambda: retired(exported(scheduled)))
    assert scheduled.get("/jobs").json["jobs"][0]["trigger"] == "schedule"
    assert unscheduled.get("/jobs").json["jobs"] == []
