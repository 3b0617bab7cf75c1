"""Undoing one merge or a whole job, over HTTP and the command line."""
import json
import os
import subprocess

import pytest

from tests.e2e.safety.deployment import SEED, ok, on_embedded, on_virtuoso, refusal
from tests.e2e.safety.people import (AALST, GENK, GENT, KEY, KNOWS, MBOX, OTHER_KEY, iri, mandate,
                                     number, pair, pairs, person, persons, values)
from tests.tools.check_merge import expect
from tests.tools.make_persons import make_persons
from tests.tools.program import ROOT
from tests.tools.vocabulary import BIRTH, DATE, FAMILY

CASES = sorted((ROOT / "tests" / "cases").glob("*.trig"))


def plan_of(site, job):
    return [json.loads(line) for line in site.get(f"/jobs/{job['id']}/plan").text.splitlines()]


def sweep_and_undo(site):
    sweep = site.sweep()
    assert not expect(site.before).differences(site.dump())
    assert site.undo(sweep)["undone"] == sweep["merged"]
    assert site.dump() == site.before


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_an_undone_sweep_restores_each_case(deploy, case):
    sweep_and_undo(deploy(case))


def test_an_undone_sweep_restores_a_messy_registry(deploy):
    humans = int(os.environ.get("SAFETY_PERSONS", 400))
    sweep_and_undo(deploy(make_persons(humans, SEED, messy=True)))


def test_one_merge_is_undone_and_later_edits_stay(deploy):
    site = deploy(pair())
    merge = site.merge(KEY)
    later = {(iri("a"), MBOX, '"new"', GENT), mandate("new-seat", "a")}
    site.edit(later)
    merged = site.dump()
    plan = ok(site.post(f"/merges/{merge['id']}/undo?dry-run"))
    assert site.dump() == merged

    undo = ok(site.post(f"/merges/{merge['id']}/undo"))
    assert site.dump() == site.before | later
    assert (undo["add"], undo["remove"]) == (plan["add"], plan["remove"])
    assert [entry["undoes"] for entry in site.merges("?kind=undo")] == [merge["id"]]
    assert ok(site.get(f"/merges/{merge['id']}"))["state"] == "undone"
    assert "undone already" in refusal(site.post(f"/merges/{merge['id']}/undo"))
    assert "is an undo" in refusal(site.post(f"/merges/{undo['id']}/undo"))


@on_embedded
def test_a_merge_undone_on_its_own_is_not_redone_until_that_is_withdrawn(deploy):
    site = deploy(pair())
    ok(site.post(f"/merges/{site.merge(KEY)['id']}/undo"))
    site.server.restart()
    assert site.sweep("?retake")["rejected"] == 1
    assert ok(site.post(f"/reconciliate/{KEY}"), 409)["reason"] == "rejected"
    site.edit(site.before)
    assert site.dump() == site.before
    assert ok(site.get("/report")).items() >= {"duplicates": 1, "held": 0, "rejected": 1}.items()

    [decision] = site.reviews("?state=rejected")
    ok(site.delete(f"/reviews/{decision['id']}"), 204)
    assert site.sweep()["merged"] == 1


def test_an_undone_job_is_held_until_a_sweep_retakes_it(deploy):
    site = deploy(person("a", GENT, family="Proefmanss") | person("b", AALST) | person("c", GENK))
    first = site.sweep()
    merged = site.dump()
    assert site.undo(first, "?dry-run")["undone"] == 1
    assert (site.dump(), site.reviews()) == (merged, [])
    site.undo(first)
    assert "undone already" in refusal(site.post(f"/jobs/{first['id']}/undo"))
    assert site.sweep()["held"] == 1
    assert [review["reason"] for review in site.reviews()] == ["undone"]
    assert site.dump() == site.before

    site.sweep("?retake&strategy=selectMajority")
    assert not expect(site.before, majority=True).differences(site.dump())
    assert site.dump() != merged and site.reviews() == []


@on_virtuoso
def test_a_later_edit_that_conflicts_is_named_and_nothing_changes(deploy):
    site = deploy(pairs(3))
    sweep = site.sweep()
    site.edit(remove=[mandate("b1-seat", "a1")], add=[mandate("b1-seat", "z")])
    edited = site.dump()
    [merge] = site.merges(f"?key={number(2)}")
    for query in ("", "?dry-run"):
        assert "b1-seat" in refusal(site.post(f"/merges/{merge['id']}/undo{query}"))
    job = site.wait(site.start_job(f"/jobs/{sweep['id']}/undo"))
    assert job["state"] == "failed" and f"merge {merge['id']}" in job["error"]
    assert ["b1-seat" in entry["message"] for entry in plan_of(site, job)] == [True]
    assert site.dump() == edited

    job = site.wait(site.start_job(f"/jobs/{sweep['id']}/undo?skip-conflicts"))
    assert (job["undone"], job["failed"]) == (2, 1)
    assert persons(site.dump()) == {"a0", "b0", "a1", "a2", "b2"}


def test_a_later_merge_must_be_undone_first(deploy):
    site = deploy(pair())
    first = site.merge(KEY)
    site.edit(person("c", GENK))
    second = site.merge(KEY)
    merged = site.dump()
    assert f"Merge {second['id']} builds on" in refusal(site.post(f"/merges/{first['id']}/undo"))
    assert site.dump() == merged
    for merge in second, first:
        ok(site.post(f"/merges/{merge['id']}/undo"))
    assert site.dump() == site.before | person("c", GENK)


def test_a_copied_node_stays_for_whoever_links_to_it_now(deploy):
    site = deploy(pair())
    merge = site.merge(KEY)
    twin = person("twin", AALST, OTHER_KEY) | {(iri("twin"), BIRTH[0], iri("a-birth"), AALST)}
    site.edit(twin)
    ok(site.post(f"/merges/{merge['id']}/undo"))
    assert site.dump() == site.before | twin | {(iri("a-birth"), DATE[0], '"1971-04-12"', AALST)}


@on_embedded
def test_a_link_that_two_merges_lead_to_is_not_lost(deploy):
    site = deploy(pair() | pair("c", "d", OTHER_KEY) | {mandate("extra-seat", "c")}
                  | {(iri("b"), KNOWS, iri("c"), GENT), (iri("a"), KNOWS, iri("d"), GENT)})
    first = site.merge(KEY)
    site.merge(OTHER_KEY)
    assert site.post(f"/merges/{first['id']}/undo").status in (200, 409)
    assert values(site.dump(), "a", KNOWS) == {iri("c")}


@on_virtuoso
def test_skipping_a_conflict_leaves_nobody_with_a_retired_birth(deploy):
    born = {"born": "1971-04-12"}
    site = deploy(person("a", GENT, **born) | person("b", AALST, birth="shared", **born)
                  | person("c", GENT, OTHER_KEY, **born)
                  | person("d", AALST, OTHER_KEY, birth="shared", **born))
    sweep = site.sweep()
    last = site.merges()[0]
    master = last["master"].rpartition("/")[2]
    site.edit(remove=[(iri(master), FAMILY, '"Proefmans"', AALST)])
    site.wait(site.start_job(f"/jobs/{sweep['id']}/undo?skip-conflicts"))
    after = site.dump()
    assert {o for _, p, o, _ in after if p == BIRTH[0]} <= {s for s, p, _, _ in after if p in DATE}


def test_the_command_line_undoes_a_merge_and_a_job(deploy, run):
    site = deploy(pairs(3))
    site.sweep()
    merged, merge = site.dump(), site.merges()[0]

    def offline(*arguments):
        site.server.stop()
        result = run("undo", *arguments, *site.flags)
        site.server.start()
        return result

    for what in ("--merge", merge["id"]), ("--job", 1):
        assert "Dry run, nothing changed" in offline(*what, "--dry-run").stdout
    assert site.dump() == merged
    assert offline("--merge", merge["id"]).stdout.endswith("Undone.\n")
    assert len(persons(site.dump())) == 4
    assert "2 undone, 0 failed" in offline("--job", 1).stdout
    assert site.dump() == site.before
    for what, message in (("--job", 1), "undone already"), (("--merge", 99), "no merge 99"):
        result = offline(*what)
        assert result.returncode == 1 and message in result.stderr


@on_embedded
def test_a_second_process_refuses_and_its_curl_line_does_the_same(deploy, run, binary):
    site = deploy(pair())
    merge = site.merge(KEY)
    for arguments, route in ((["merge", "--dry-run"], "/reconciliate?dry-run"),
                             (["serve", "--port", 0], "/report"),
                             (["undo", "--job", 7], "/jobs/7/undo"),
                             (["undo", "--merge", merge["id"]], f"/merges/{merge['id']}/undo")):
        result = run(*arguments, *site.flags)
        assert result.returncode == 1 and f"'{site.server.url}{route}'" in result.stderr
    assert persons(site.dump()) == {"a"}
    subprocess.run(result.stderr.splitlines()[-1], shell=True, check=True, capture_output=True,
                   env={"PATH": f"{binary.parent}:{os.environ['PATH']}"})
    assert site.dump() == site.before


@on_embedded
def test_a_wrong_call_undoes_nothing(deploy, run):
    site = deploy(pair())
    dry_run, sweep = site.sweep("?dry-run"), site.sweep()
    merge = site.merges()[0]
    for path, status in ((f"/jobs/{dry_run['id']}/undo", 409), ("/jobs/99/undo", 404),
                         ("/merges/99/undo", 404), ("/merges/one/undo", 404),
                         (f"/jobs/{sweep['id']}/undo?dryrun", 400),
                         (f"/merges/{merge['id']}/undo?dry-run=maybe", 400)):
        refusal(site.post(path), status)
    assert persons(site.dump()) == {"a"}
    assert run("undo").returncode == run("undo", "--job", 1, "--merge", 1).returncode == 2
    assert "no data folder" in run("undo", "--job", 1).stderr


def test_a_birth_that_everybody_shares_is_merged_into_and_undone(deploy):
    def record(name, serial, graph, birth):
        return person(f"{name}{serial}", graph, number(serial + 1), born="1971-04-12", birth=birth)

    site = deploy(set().union(*(
        record("a", n, GENT, "shared") | record("b", n, AALST, "shared" if n % 2 else None)
        for n in range(100))))
    sweep = site.sweep()
    assert not expect(site.before).differences(site.dump())
    site.undo(sweep)
    assert site.dump() == site.before
