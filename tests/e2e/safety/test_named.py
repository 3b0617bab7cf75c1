"""Named merges in a store."""
import pytest

from tests.e2e.safety.deployment import deletes, inserts, ok, on_embedded, on_virtuoso, refusal
from tests.tools.check_merge import expect
from tests.tools.make_persons import make_persons
from tests.tools.people import BASE, iri, pair, person, retired, rrn
from tests.tools.reference.named import merge_named
from tests.tools.reference.registry import Registry
from tests.tools.vocabulary import FAMILY, PERSON, SAME_AS, TYPE, UUID, bare


def same(site, master, *others, query=""):
    return site.post(f"/merges{query}",
                     json={"master": BASE + master, "members": [BASE + it for it in others]})


def start_list(site, rows, query=""):
    text = "".join(",".join(map(bare, row)) + "\n" for row in rows)
    return ok(site.post(f"/merges/list{query}", text), 202)["id"]


def mandate(name, start="2025-01-01"):
    return [(iri(name), p, o, iri("gent")) for p, o in
            [(TYPE, iri("Mandate")), (UUID, f'"{name}"'), (iri("start"), f'"{start}"')]]


def any_pairs(data, count):
    """Mostly strangers, so that every field is contested; some of them have no key."""
    persons = sorted(s for s, p, _, _ in Registry(data).toward[PERSON] if p == TYPE)
    persons = list(dict.fromkeys(persons))
    assert len(persons) >= 2 * count
    return list(zip(persons[1:2 * count:2], persons[::2]))


def check_named(site, rows):
    expected = expect(site.before, instead=lambda registry: merge_named(registry, rows))
    assert not expected.differences(site.dump())


def test_a_merge_is_previewed_journalled_and_undone(deploy):
    site = deploy(pair())
    assert ok(same(site, "b0", "a0", query="?dry-run"))["state"] == "planned"
    assert site.dump() == site.before
    merged = ok(same(site, "b0", "a0"))
    assert retired(site.dump()) == {"a0"} and site.merges()[0]["id"] == merged["id"]
    assert ok(same(site, "b0", "a0"))["state"] == "nothing-to-do"
    assert "has been merged into" in refusal(same(site, "a0", "b0"))
    ok(site.post(f"/merges/{merged['id']}/undo"))
    assert site.dump() == site.before and site.sweep()["merged"] == 0
    assert ok(same(site, "b0", "a0"), 409)["reason"] == "decided-before"
    assert ok(same(site, "b0", "a0", query="?confirm"))["state"] == "done"


@on_embedded
def test_whoever_confirms_strangers_is_told_that_they_were_rejected(deploy):
    site = deploy(person("a") + person("jan", given="Jan", family="Anders"))
    site.sweep()
    [review] = site.reviews()
    ok(site.post(f"/reviews/{review['id']}/reject"))
    answer = same(site, "a", "jan")
    assert ok(answer, 409)["reason"] == "decided-before"
    assert f"review {review['id']}" in refusal(answer) and "differ in" in refusal(answer)
    assert site.dump() == site.before
    assert ok(same(site, "a", "jan", query="?confirm"))["state"] == "done"


def test_no_value_reaches_a_graph_without_the_key(deploy):
    site = deploy(person("a") + person("b", "onbekend", "aalst", family="Proefman"))
    ok(same(site, "a", "b"))
    assert {(o, g) for _, p, o, g in site.dump() if p == FAMILY} == {
        ('"Proefmans"', iri("gent")), ('"Proefman"', iri("aalst"))}
    assert {g for _, _, o, g in site.dump() if rrn(0) in o} == {iri("gent")}


@on_embedded
def test_doubts_need_confirming_and_faults_mending(deploy):
    site = deploy(person("a") + person("jan", given="Jan", family="Anders") + person("c", rrn(1))
                  + mandate("m") + mandate("later", "2031-01-01"))
    for members, status, reason in [
            (("a", "jan"), 409, "strangers"), (("a", "c"), 409, "several-keys"),
            (("a", "m"), 409, "different-classes"), (("m", "later"), 409, "strangers"),
            (("a", "nobody"), 400, "unknown")]:
        assert ok(same(site, *members), status)["reason"] == reason
    ok(same(site, "a", "nobody", query="?confirm"), 400)
    ok(same(site, "a", "a"), 400)
    assert "line 2" in refusal(site.post("/merges/list", "urn:a,urn:b\nurn:b,urn:a"), 400)
    assert site.dump() == site.before and not site.reviews()


def test_a_class_without_a_profile_keeps_one_uuid_and_gets_its_late_links(deploy):
    site = deploy(mandate("m1") + mandate("m2"))
    job = site.finish(start_list(site, [(iri("m2"), iri("m1"))]))
    assert site.dump() == {*mandate("m2"), (iri("m1"), SAME_AS, iri("m2"), iri("gent"))}
    site.undo(job)
    [review] = site.reviews()
    ok(site.post(f"/reviews/{review['id']}/accept"))
    site.edit(add=[(iri("pay"), iri("for"), iri("m1"), iri("gent"))])
    site.sweep()
    assert (iri("pay"), iri("for"), iri("m2"), iri("gent")) in site.dump()


@on_virtuoso
@pytest.mark.parametrize("flavour", ["mu-auth", "sparql-parser"])
def test_200_pairs_merge_and_are_undone_behind_a_proxy(deploy, flavour):
    site = deploy(set(make_persons(400, messy=True)), flavour)
    site.proxy.faults.slowdown = 0.1
    rows = any_pairs(site.before, 200)
    job = site.finish(start_list(site, rows, "?confirm"))
    assert job["merged"] == 200
    check_named(site, rows)
    site.undo(job)
    assert site.dump() == site.before


@on_virtuoso
@pytest.mark.parametrize("moment", [inserts, deletes])
def test_a_list_that_is_killed_goes_on(deploy, moment):
    site = deploy(set(make_persons(80, messy=True)))
    rows = any_pairs(site.before, 40)
    site.kill_at(moment)
    job = start_list(site, rows, "?confirm")
    site.server.process.wait(60)
    assert site.phase() in ("adding", "removing")
    site.server.start()
    ended = site.finish(job)
    assert ended["merged"] == 40
    check_named(site, rows)
    site.undo(ended)
    assert site.dump() == site.before
