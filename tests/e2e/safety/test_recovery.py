"""A merge that is cut short at a chosen moment, and what happens before the restart."""
import contextlib
import subprocess
import threading

import pytest

from tests.e2e.safety.deployment import deletes, inserts, ok, on_virtuoso, refusal
from tests.e2e.safety.people import (AALST, GENT, HELD_BY, KEY, MBOX, PUBLIC, iri, mandate, pair,
                                     pairs, person, persons, strangers, url, values)
from tests.tools.check_merge import expect
from tests.tools.faults import Faults
from tests.tools.program import ROOT, clean_environment, wait_until
from tests.tools.vocabulary import FAMILY, SAME_AS, bare

pytestmark = on_virtuoso
either_phase = pytest.mark.parametrize("phase", ["adding", "removing"])


def crash_in(site, phase, path="/reconciliate"):
    """In either phase the store then has every addition, and has lost nothing."""
    def is_moment(request):
        return inserts(request) if phase == "adding" else deletes(request)

    before = site.dump()
    site.kill_at(is_moment, "after" if phase == "adding" else "before")
    site.proxy.faults.refuse = "DELETE"
    with contextlib.suppress(ConnectionError):
        site.post(path)
    wait_until(lambda: site.server.process.poll() is not None)
    assert site.phase() == phase
    assert site.dump() > before


def resume(site):
    site.server.start()
    site.wait(1)
    site.sweep()
    return site.dump()


@either_phase
def test_statements_added_meanwhile_stay(deploy, phase):
    site = deploy(pair())
    crash_in(site, phase)
    site.edit({(iri("a"), MBOX, '"one"', GENT), (iri("b"), MBOX, '"two"', AALST),
               mandate("new-seat", "b")})
    after = resume(site)
    assert persons(after) == {"a"}
    assert values(after, "a", MBOX) == {'"one"', '"two"'}
    assert mandate("new-seat", "a") in after


@either_phase
def test_a_name_corrected_meanwhile_stays(deploy, phase):
    site = deploy(pair())
    crash_in(site, phase)
    site.edit(remove=[(iri("a"), FAMILY, '"Proefmans"', graph) for graph in (GENT, AALST)],
              add=[(iri("a"), FAMILY, '"Proefmens"', graph) for graph in (GENT, AALST)])
    after = resume(site)
    assert persons(after) == {"a"}
    assert values(after, "a", FAMILY) == {'"Proefmens"'}


@either_phase
def test_a_mandate_given_to_another_meanwhile_stays_theirs(deploy, phase):
    site = deploy(pair())
    crash_in(site, phase)
    site.edit(remove=[mandate("b-seat", "a"), mandate("b-seat", "b")], add=[mandate("b-seat", "z")])
    assert {quad for quad in resume(site) if quad[0] == iri("b-seat")} == {mandate("b-seat", "z")}


@either_phase
@pytest.mark.parametrize("deleted", ["a", "b"])
def test_a_mandate_that_lost_one_of_its_two_holders_meanwhile_keeps_one(deploy, phase, deleted):
    site = deploy(pair())
    crash_in(site, phase)
    site.edit(remove=[mandate("b-seat", deleted)])
    assert mandate("b-seat", "a") in resume(site)


@either_phase
@pytest.mark.parametrize("deleted", ["a", "b"])
def test_the_same_holds_for_an_undo(deploy, phase, deleted):
    site = deploy(pair())
    site.sweep()
    crash_in(site, phase, "/merges/1/undo")
    site.edit(remove=[mandate("b-seat", deleted)])
    assert len(values(resume(site), "b-seat", HELD_BY)) == 1


@either_phase
def test_a_sweep_keeps_its_strategy(deploy, phase):
    public = {(iri(name), FAMILY, f'"{family}"', PUBLIC)
              for name, family in zip("abc", ("Proefman", "Proefmens", "Proefmens"))}
    site = deploy(person("a", GENT) | person("b", GENT) | person("c", GENT) | public)
    crash_in(site, phase, "/reconciliate?strategy=selectMajority")
    assert not expect(site.before, majority=True).differences(resume(site))


@either_phase
def test_a_master_left_with_only_its_beaten_name_meanwhile_keeps_a_name(deploy, phase):
    site = deploy(person("a", GENT, family="Proefmanss") | person("b", GENT) | person("c", GENT))
    crash_in(site, phase, "/reconciliate?strategy=selectMajority")
    site.edit(remove=[(iri("a"), FAMILY, '"Proefmans"', GENT)])
    assert len(values(resume(site), "a", FAMILY)) == 1


@either_phase
def test_the_loser_stays_if_the_master_was_deleted_meanwhile(deploy, phase):
    site = deploy(pair())
    crash_in(site, phase)
    site.edit(remove=[quad for quad in site.dump() if iri("a") in (quad[0], quad[2])])
    assert resume(site) >= {quad for quad in site.before if quad[3] == AALST}


@either_phase
def test_a_store_that_lost_its_last_writes_loses_no_more(deploy, phase):
    site = deploy(pair() | {(iri("b"), MBOX, '"two"', AALST)})
    crash_in(site, phase)
    site.edit(remove=site.dump() - site.before)
    assert not expect(site.before).differences(resume(site))


@either_phase
def test_an_accepted_review_keeps_its_choices(deploy, phase):
    site = deploy(strangers())
    site.sweep()
    site.kill_at(inserts if phase == "adding" else deletes)
    with pytest.raises(ConnectionError):
        site.post("/reviews/1/accept", json={"master": url("b"),
                                             "values": {bare(FAMILY): "Proefmans"}})
    after = resume(site)
    assert (persons(after), values(after, "b", FAMILY)) == ({"b"}, {'"Proefmans"'})
    assert ok(site.get("/reviews/1"))["state"] == "accepted"


@either_phase
def test_one_key_is_finished_without_being_asked_again(deploy, phase):
    site = deploy(pair())
    crash_in(site, phase, f"/reconciliate/{KEY}")
    site.server.start()
    [merge] = wait_until(site.merges)
    assert not expect(site.before).differences(site.dump())
    ok(site.post(f"/merges/{merge['id']}/undo"))
    assert site.dump() == site.before


@either_phase
def test_the_command_line_undoes_a_job_that_was_killed(deploy, run, phase):
    site = deploy(pairs(40))
    crash_in(site, phase)
    result = run("undo", "--job", 1, *site.flags)
    assert result.returncode == 0, result.stderr
    assert site.dump() == site.before


def test_the_command_line_finishes_its_own_killed_sweep(deploy, run, binary):
    site = deploy(pairs(40))
    site.server.stop()
    site.proxy.faults = Faults(before=lambda request: deletes(request) and process.kill())
    process = subprocess.Popen([binary, "merge", *map(str, site.flags)], env=clean_environment())
    assert process.wait(60) == -9
    site.proxy.faults = Faults()
    assert "Job 1: 40 groups, 40 merged" in run("merge", *site.flags).stdout
    assert not expect(site.before).differences(site.dump())


def test_a_job_shows_its_progress_and_can_be_cancelled_between_batches(deploy):
    site = deploy(pairs(60))
    asked = threading.Event()
    site.proxy.faults = Faults(before=lambda request: deletes(request) and asked.wait(60))
    running, queued = site.start_job("/reconciliate"), site.start_job("/reconciliate?dry-run")
    wait_until(lambda: site.proxy.updates)
    job = ok(site.get(f"/jobs/{running}"))
    assert (job["state"], job["progress"]) == ("running", {"done": 0, "total": 60})
    assert "cancel it first" in refusal(site.post(f"/jobs/{running}/undo"))
    assert ok(site.post(f"/jobs/{queued}/cancel"), 202)["state"] == "cancelled"
    ok(site.post(f"/jobs/{running}/cancel"), 202)
    asked.set()

    job = site.wait(running)
    assert job["state"] == "cancelled" and 0 < job["merged"] == job["progress"]["done"] < 60
    assert len(persons(site.dump())) == 120 - job["merged"]
    assert "has ended" in refusal(site.post(f"/jobs/{running}/cancel"))
    site.server.restart()
    site.undo(job)
    assert site.dump() == site.before


def test_a_job_gives_up_on_a_long_outage_and_its_batch_is_finished_later(deploy):
    site = deploy(pair(), config="[merge]\npatience = 0\n[store]\nattempts = 1")

    def go_down(request):
        if inserts(request):
            site.proxy.faults = Faults(drop=1)

    site.proxy.faults = Faults(after=go_down)
    job = site.wait(site.start_job("/reconciliate"))
    assert job["state"] == "failed" and "Cannot reach the store" in job["error"]
    site.proxy.faults = Faults()
    wait_until(site.merges)
    assert not expect(site.before).differences(site.dump())


def test_values_that_move_inside_the_store_survive_a_kill_after_any_update(deploy):
    site = deploy(ROOT / "tests" / "cases" / "literals.trig")
    site.undo(site.sweep())
    site.proxy.requests.clear()
    sweep = site.sweep("?retake")
    merged, updates = site.dump(), len(site.proxy.updates)
    for number in range(1, updates + 1):
        site.undo(sweep)
        assert site.dump() == site.before
        site.proxy.requests.clear()
        site.kill_at(lambda request: request.update_number == number, "after")
        job = site.start_job("/reconciliate?retake")
        site.server.process.wait(60)
        site.server.start()
        sweep = site.finish(job)
        assert site.dump() == merged


def test_a_group_that_the_store_refuses_halfway_is_taken_back(deploy):
    site = deploy(pair(), config="[store]\nattempts = 1")
    accepted = [(iri("a"), FAMILY, '"Proefmans"', AALST), (iri("b"), SAME_AS, iri("a"), AALST)]
    site.proxy.faults = Faults(refuse="b-seat",
                               after=lambda request: inserts(request) and site.edit(accepted))
    assert site.wait(site.start_job("/reconciliate"))["failed"] == 1
    assert site.dump() == site.before


def test_a_merge_whose_removals_are_refused_is_completed_by_the_next_sweep(deploy):
    site = deploy(pair(), config="[store]\nattempts = 1")
    site.proxy.faults = Faults(
        after=lambda request: inserts(request) and setattr(site.proxy.faults, "refuse", "b-seat"))
    first = site.wait(site.start_job("/reconciliate"))
    assert first["failed"] == 1 and [merge["state"] for merge in site.merges()] == ["incomplete"]
    site.proxy.faults = Faults()
    second = site.sweep()
    assert not expect(site.before).differences(site.dump())
    site.undo(second)
    site.undo(first)
    assert site.dump() == site.before
