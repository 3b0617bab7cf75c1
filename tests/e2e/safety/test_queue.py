"""Deltas that were answered with 202 are never lost."""
import resource

from tests.e2e.safety.deployment import ok, on_virtuoso, refusal
from tests.e2e.safety.people import delta, number, pair, pairs, persons, url
from tests.tools.check_merge import expect
from tests.tools.faults import Faults
from tests.tools.program import wait_until

IMPATIENT = "[store]\nattempts = 1\n"


@on_virtuoso
def test_a_delta_survives_an_outage_and_a_kill(deploy):
    site = deploy(pair(), config=IMPATIENT + "[journal]\nqueue_attempts = 1")
    site.proxy.faults = Faults(drop=1)
    ok(site.post("/delta", json=delta("b")), 202)
    site.server.kill()
    site.server.start()
    wait_until(lambda: "Queued work waits 500 ms" in site.server.log)
    assert ok(site.get("/queue"))["waiting"] == 1
    site.proxy.faults = Faults()
    site.settle()
    assert not expect(site.before).differences(site.dump())
    assert [merge["trigger"] for merge in site.merges()] == ["delta"]


@on_virtuoso
def test_a_key_that_keeps_failing_is_set_aside_and_stops_no_other(deploy):
    site = deploy(pairs(3), config=IMPATIENT + "[journal]\nqueue_attempts = 2")
    site.proxy.faults = Faults(refuse="b1-seat")
    ok(site.post("/delta", json=delta("b0", "b1", "b2")), 202)
    site.settle()
    [item] = ok(site.get("/queue"))["items"]
    assert (item["iri"], item["key"], item["attempts"]) == (url("b1"), number(2), 2)
    assert "HTTP 500" in item["error"]
    wait_until(lambda: "reconciler_queue_set_aside 1" in site.get("/metrics").text)
    after = site.dump()
    assert persons(after) == {"a0", "a1", "b1", "a2"} and after >= pair("a1", "b1", number(2))

    site.proxy.faults = Faults()
    assert ok(site.post("/queue/retry")) == {"retried": 1}
    site.settle()
    assert not expect(site.before).differences(site.dump())


@on_virtuoso
def test_a_full_queue_answers_503_until_there_is_room(deploy):
    site = deploy(pairs(3), config=IMPATIENT + "[journal]\nqueue_limit = 2")
    site.proxy.faults = Faults(drop=1)
    ok(site.post("/delta", json=delta("b0", "b1")), 202)
    assert "queue is full" in refusal(site.post("/delta", json=delta("b2")), 503)
    site.proxy.faults = Faults()
    site.settle()
    ok(site.post("/delta", json=delta("b2")), 202)
    site.settle()
    assert not expect(site.before).differences(site.dump())


def limit_file_size(site, size):
    resource.prlimit(site.server.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def journal_size(site):
    return (site.server.data / "state.db-wal").stat().st_size


def test_a_full_disk_stops_all_writes_until_there_is_room(deploy):
    site = deploy(pair())
    limit_file_size(site, journal_size(site))
    assert "state.db" in refusal(site.post("/delta", json=delta("b")), 503)
    refusal(site.post("/reconciliate"), 503)
    refusal(site.post(f"/reconciliate/{number(123)}"), 503)
    assert site.get("/ready").status == 503
    assert ok(site.get("/report"))["duplicates"] == 1
    assert site.dump() == site.before

    limit_file_size(site, resource.RLIM_INFINITY)
    ok(site.get("/ready"))
    ok(site.post("/delta", json=delta("b")), 202)
    site.settle()
    assert persons(site.dump()) == {"a"}


def test_a_disk_that_fills_up_during_a_sweep_loses_nothing(deploy):
    site = deploy(pairs(100), config="[merge]\npatience = 0")
    jobs = []
    for room in range(30_000, 3_000_000, 60_000):
        limit_file_size(site, journal_size(site) + room)
        jobs.append(site.wait(site.start_job("/reconciliate")))
        limit_file_size(site, resource.RLIM_INFINITY)
        if jobs[-1]["state"] == "done":
            break
    assert "state.db" in jobs[0]["error"] and jobs[-1]["state"] == "done"
    assert not expect(site.before).differences(site.dump())
    for job in reversed(jobs):
        site.undo(job)
    assert site.dump() == site.before


@on_virtuoso
def test_large_deltas_leave_room_for_everyday_ones_which_go_first(deploy):
    site = deploy(pair(), config="[journal]\nqueue_limit = 24000")
    site.proxy.faults = Faults(drop=1)

    def post(name, count):
        return site.post("/delta", json=delta(*(f"{name}{n}" for n in range(count)))).status

    assert [post("x", 12_001), post("x", 11_000), post("y", 11_000)] == [413, 202, 503]
    ok(site.post("/delta", json=delta("b")), 202)
    site.server.kill()
    [(first,)] = site.state("SELECT resource FROM queue ORDER BY due LIMIT 1")
    assert first.endswith(b"/b")
