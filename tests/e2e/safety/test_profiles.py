"""Several profiles in one service."""
import pytest

from tests.e2e.safety.deployment import deletes, inserts, ok, on_embedded, on_virtuoso
from tests.tools.check_merge import expect
from tests.tools.make_members import make_members
from tests.tools.people import BASE, delta, iri, pair, retired, rrn
from tests.tools.reference.other_class import EMAIL, MEMBER, NAME, SETTINGS, sweep_members
from tests.tools.vocabulary import TYPE

MEMBERS = "?profile=members"


def member(name, address='"lies@example.org"', called="Lies"):
    return [(iri(name), p, o, iri("club"))
            for p, o in [(TYPE, MEMBER), (EMAIL, address), (NAME, f'"{called}"')]]


def test_each_has_its_own_report_sweep_and_history(deploy):
    site = deploy(make_members(30) | set(pair()), config=SETTINGS)
    expected = expect(site.before, instead=sweep_members)
    assert ok(site.get("/report"))["duplicates"] == 1
    job = site.sweep(MEMBERS)
    assert not expected.differences(site.dump())
    assert job["merged"] == expected.merged == len(site.merges(MEMBERS))
    assert not site.merges() and not site.reviews()
    assert site.sweep()["merged"] == len(site.merges()) == 1
    held = site.reviews(MEMBERS)
    assert len(held) == job["held"] == ok(site.get(f"/report{MEMBERS}"))["held"] > 0
    assert ok(site.post(f"/reviews/{held[0]['id']}/accept"))["profile"] == "members"
    site.undo(job)
    assert "members" in ok(site.get("/report?profile=other"), 404)["errors"][0]["detail"]


def test_a_delta_reaches_its_profile(deploy):
    site = deploy(member("a"), config=SETTINGS)
    for added in (member("b", "<mailto:lies@example.org>"),
                  [(iri("fee"), iri("paidBy"), iri("b"), iri("club"))]):
        site.edit(add=added)
        ok(site.post("/delta", json=delta(added)), 202)
        site.settle()
    assert retired(site.dump()) == {"b"}
    assert (iri("fee"), iri("paidBy"), iri("a"), iri("club")) in site.dump()
    assert [it["kind"] for it in site.merges(MEMBERS)] == ["late-links", "merge"]


@on_embedded
def test_one_key_in_two_profiles_is_two_keys(deploy):
    key = f'"{rrn(0)}"'
    site = deploy(pair() + member("x", key) + member("y", key),
                  config=SETTINGS.replace('"email"', '"exact"') + "[merge]\nhold_all = true")
    site.sweep(MEMBERS)
    site.sweep()
    for query in "", MEMBERS:
        [review] = site.reviews(query)
        ok(site.post(f"/reviews/{review['id']}/accept"))
    ok(site.delete(f"/history{MEMBERS}&key={rrn(0)}"))
    assert len(site.merges()) == 1 and not site.merges(MEMBERS)


@on_embedded
def test_a_list_takes_each_row_under_its_masters_profile(deploy):
    site = deploy(pair() + member("x") + member("y", called="LIES"), config=SETTINGS)
    rows = f"{BASE}y,{BASE}x\n{BASE}a0,{BASE}b0\n"
    job = site.finish(ok(site.post("/merges/list", rows), 202)["id"])
    assert [o for _, p, o, _ in site.dump() if p == NAME] == ['"LIES"']
    assert len(site.merges()) == len(site.merges(MEMBERS)) == 1
    site.undo(job)
    assert site.dump() == site.before


@on_virtuoso
@pytest.mark.parametrize("moment", [inserts, deletes])
def test_a_batch_that_is_killed_is_finished_under_its_own_profile(deploy, moment):
    site = deploy(make_members(60), config=SETTINGS)
    expected = expect(site.before, instead=sweep_members)
    site.kill_at(moment)
    job = site.start_job(f"/reconciliate{MEMBERS}")
    site.server.process.wait(60)
    assert site.phase() in ("adding", "removing")
    site.server.start()
    ended = site.finish(job)
    assert ended["merged"] == expected.merged and not expected.differences(site.dump())
    site.undo(ended)
    assert site.dump() == site.before
