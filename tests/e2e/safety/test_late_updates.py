"""Updates that get no answer, and reach the store after we have gone on."""
import pytest

from tests.e2e.safety.deployment import deletes, inserts, ok, on_virtuoso
from tests.e2e.safety.people import KEY, pair, pairs, persons
from tests.tools.check_merge import expect
from tests.tools.faults import Faults, once
from tests.tools.make_persons import make_persons
from tests.tools.program import wait_until
from tests.tools.proxy import mu_auth_seconds

pytestmark = on_virtuoso


def repaired_to(site, quads):
    wait_until(lambda: site.metric("reconciler_repairs_total") > 0)
    assert site.dump() == quads


@pytest.mark.parametrize("answer", [504, 502, None])
@pytest.mark.parametrize("verb", [deletes, inserts])
def test_an_undo_outlasts_a_late_update_of_its_merge(deploy, verb, answer):
    site = deploy(pair(), "mu-auth")
    site.proxy.faults = Faults(hold_back=once(verb), late_answer=answer)
    site.undo(site.sweep())
    assert site.dump() == site.before
    site.proxy.land()
    repaired_to(site, site.before)
    assert "landed late" in site.merges("?kind=undo")[0]["message"]


def test_a_merge_outlasts_a_late_update_of_the_undo_before_it(deploy):
    site = deploy(pair())
    sweep = site.sweep()
    merged = site.dump()
    site.proxy.faults = Faults(hold_back=once(deletes))
    site.undo(sweep)
    site.sweep("?retake")
    site.proxy.land()
    repaired_to(site, merged)


def test_an_update_that_was_on_its_way_at_a_kill_is_watched_for(deploy):
    site = deploy(pair())
    site.kill_at(deletes)
    site.proxy.faults.hold_back = deletes
    job = site.start_job("/reconciliate")
    wait_until(lambda: site.proxy.held_back)
    site.server.start()
    site.undo(site.finish(job))
    site.server.stop()
    site.proxy.land()
    assert persons(site.dump()) == {"a"}
    site.server.start()
    repaired_to(site, site.before)


def test_the_command_line_warns_and_its_next_run_repairs(deploy, run):
    site = deploy(pair())
    site.server.stop()
    site.proxy.faults = Faults(hold_back=once(deletes))
    assert "may yet land" not in run("merge", *site.flags).stderr
    assert "may yet land" in run("undo", "--job", 1, *site.flags).stderr
    site.proxy.land()
    assert run("merge", *site.flags).returncode == 0
    assert site.dump() == site.before


def test_without_a_doubt_a_deletion_after_an_undo_stands(deploy):
    site = deploy(pair())
    ok(site.post(f"/merges/{site.merge(KEY)['id']}/undo"))
    site.delete_resource("b")
    site.sweep()
    assert persons(site.dump()) == {"a"}


def test_requests_stay_short_behind_mu_authorization(deploy):
    site = deploy(make_persons(100, messy=True, duplicated=0.75), "mu-auth")
    site.sweep()
    assert not expect(site.before).differences(site.dump())
    assert max(mu_auth_seconds(request.size) for request in site.proxy.requests) < 2
    assert 1 < len(site.proxy.prologues) <= 27


def test_a_request_whose_connection_is_closed_for_its_size_is_not_sent_again(deploy):
    site = deploy(pairs(20), "mu-auth", config="[store]\nconnections = 1")

    def crawl(request):
        is_first = request.update_number == 1
        site.proxy.faults.slowdown = 2.5 / mu_auth_seconds(request.size) if is_first else 1

    site.proxy.faults = Faults(before=crawl, connection_seconds=2.1)
    site.sweep()
    first, second, *_ = site.proxy.updates
    assert second.size < first.size / 2
    assert not expect(site.before).differences(site.dump())


def test_a_limit_on_the_size_of_requests_is_learnt(deploy):
    site = deploy(pairs(60))
    site.proxy.faults = Faults(largest=2500)
    site.sweep()
    assert not expect(site.before).differences(site.dump())
    assert 0 < site.proxy.faults.injected["too_large"] < 20
