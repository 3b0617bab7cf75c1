"""What a job says while the store is away, and afterwards."""
import re
import threading

from tests.e2e.safety.deployment import deletes, ok, on_virtuoso, refusal
from tests.e2e.safety.people import pair, pairs
from tests.tools.check_merge import expect
from tests.tools.faults import Faults, once
from tests.tools.program import wait_until

pytestmark = on_virtuoso
IMPATIENT = "[merge]\npatience = 0\n[store]\nattempts = 1"


def go_down_at(site, is_moment):
    site.proxy.faults = Faults(
        after=once(is_moment, lambda: setattr(site.proxy, "faults", Faults(drop=1))))


def in_second_batch(request):
    return "/b20>" in request.text and deletes(request)


def counts(site, job):
    """Checks them against the journal, and the list of jobs."""
    shown = ok(site.get(f"/jobs/{job}"))
    assert shown["merged"] == len(site.merges(f"?job={job}&limit=1000"))
    assert shown["merged"] == ok(site.get("/jobs"))["jobs"][-int(job)]["merged"]
    return shown["state"], shown["merged"], shown["pending"]


def test_one_that_is_cancelled_in_an_outage_counts_the_batch_that_is_finished_later(deploy):
    site = deploy(pairs(10), config="[merge]\npatience = 300\n[store]\nattempts = 1")
    go_down_at(site, deletes)
    job = site.start_job("/reconciliate")
    waiting = wait_until(lambda: ok(site.get(f"/jobs/{job}")).get("waiting"))
    assert "Cannot reach the store" in waiting
    assert site.metric("reconciler_job_waiting") == 1
    assert site.metric("reconciler_job_progress_timestamp_seconds") > 0
    ok(site.post(f"/jobs/{job}/cancel"), 202)
    assert "waiting" not in site.wait(job)
    assert counts(site, job) == ("cancelled", 0, 10)
    assert site.metric("reconciler_pending_merges") == 10

    site.proxy.faults = Faults()
    wait_until(lambda: site.metric("reconciler_pending_merges") == 0)
    assert counts(site, job) == ("cancelled", 10, 0)
    site.undo({"id": job})
    assert ok(site.get(f"/jobs/{job}"))["undone"] == 10


def test_a_failed_one_shows_in_a_metric_and_can_be_continued(deploy):
    site = deploy(pairs(40), config=IMPATIENT)
    go_down_at(site, in_second_batch)
    job = site.start_job("/reconciliate")
    site.wait(job)
    # How large the second batch is depends on how long the first took.
    begun = site.metric("reconciler_pending_merges")
    assert begun > 0 and counts(site, job) == ("failed", 16, begun)
    assert site.metric("reconciler_jobs_failed_total") == 1

    site.proxy.faults = Faults()
    ok(site.post(f"/jobs/{job}/continue"), 202)
    ended = site.finish(job)
    assert counts(site, job) == ("done", 40, 0) and ended["groups"] == 40 and "error" not in ended
    assert "only a failed or cancelled" in refusal(site.post(f"/jobs/{job}/continue"))
    site.undo(ended)
    assert site.dump() == site.before


def test_the_command_line_continues_one_too(deploy, run, tmp_path):
    site = deploy(pairs(40))
    site.server.stop()
    (tmp_path / "reconciler.toml").write_text(IMPATIENT)
    go_down_at(site, in_second_batch)
    failed = run("merge", "--config", tmp_path, *site.flags)
    assert failed.returncode == 1 and re.search(r"merged 16 groups and begun [1-9]", failed.stderr)
    site.proxy.faults = Faults()
    assert "Job 1: 40 groups, 40 merged" in run("merge", "--continue", 1, *site.flags).stdout
    assert not expect(site.before).differences(site.dump())


def test_one_says_that_the_store_hangs(deploy):
    site = deploy(pair())
    released = threading.Event()
    site.proxy.faults = Faults(before=lambda request: deletes(request) and released.wait(60))
    job = site.start_job("/reconciliate")
    waiting = wait_until(lambda: ok(site.get(f"/jobs/{job}")).get("waiting"), pause=0.2)
    released.set()
    assert "has not answered" in waiting and "waiting" not in site.finish(job)
