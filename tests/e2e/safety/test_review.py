"""Held groups, and the decisions on them."""
import pytest

from tests.e2e.safety.deployment import ok, on_embedded, refusal
from tests.e2e.safety.people import (AALST, GENK, GENT, KEY, iri, pair, pairs, person, persons,
                                     strangers, url, values)
from tests.tools.check_merge import expect
from tests.tools.vocabulary import BIRTH, FAMILY, GIVEN, NAME, bare

HOLD_ALL = "[merge]\nhold_all = true"


def held(site):
    """Sweeps, and returns the path of the one review."""
    assert site.sweep()["held"] == 1
    [review] = site.reviews()
    return f"/reviews/{review['id']}"


@on_embedded
def test_a_held_group_is_listed_once_with_its_reason_and_records(deploy):
    site = deploy(strangers())
    assert site.sweep("?dry-run")["held"] == 1 and site.reviews() == []
    path = held(site)
    assert held(site) == path
    review = ok(site.get(path))
    assert (review["key"], review["reason"]) == (KEY, "strangers")
    assert [(record["member"], record["graph"], record["values"][bare(FAMILY)][0]["value"])
            for record in review["records"]] == [(url("a"), url("gent"), "Proefmans"),
                                                 (url("b"), url("aalst"), "Voorbeeld")]
    assert ok(site.post(f"/reconciliate/{KEY}"), 409)["review"] == review["id"]
    assert ok(site.get("/report")).items() >= {"duplicates": 1, "held": 1, "rejected": 0}.items()
    assert site.dump() == site.before


def test_accepting_with_a_master_and_values_and_withdrawing_that(deploy):
    site = deploy(strangers())
    path = held(site)
    choices = {"master": url("b"), "values": {bare(FAMILY): "Proefmans"}}
    assert ok(site.post(f"{path}/accept?dry-run", json=choices))["master"] == url("b")
    assert site.dump() == site.before

    merge = ok(site.post(f"{path}/accept", json=choices))
    after = site.dump()
    assert persons(after) == {"b"}
    assert values(after, "b", FAMILY) | values(after, "b", GIVEN[0]) == {'"Proefmans"', '"Koen"'}
    assert merge["trigger"] == "review"
    assert [review["merge"] for review in site.reviews("?state=accepted")] == [merge["id"]]
    assert "accepted already" in refusal(site.post(f"{path}/accept"))

    ok(site.delete(path), 204)
    assert site.dump() == site.before
    assert held(site) != path and site.reviews("?state=accepted") == []


def test_those_left_out_of_an_accepted_subset_stay_apart(deploy):
    site = deploy(strangers() | person("c", GENK, given="Koen"), config=HOLD_ALL)
    ok(site.post(f"{held(site)}/accept", json={"members": [url("b"), url("c")]}))
    after = site.dump()
    assert persons(after) == {"a", "b"} and after >= person("a", GENT)
    site.server.restart()
    assert site.sweep()["rejected"] == 1
    assert (site.dump(), site.reviews()) == (after, [])


@on_embedded
def test_a_rejection_lasts_until_it_is_withdrawn_and_a_newcomer_does_not_overrule_it(deploy):
    site = deploy(pair())
    site.undo(site.sweep())
    path = held(site)
    assert ok(site.post(f"{path}/reject"))["state"] == "rejected"
    site.server.restart()
    assert site.sweep("?retake")["rejected"] == 1
    assert "rejected already" in refusal(site.post(f"{path}/accept"))
    site.edit(person("c", GENK))
    assert [review["reason"] for review in site.reviews()] == ["decided-before"]
    assert persons(site.dump()) == {"a", "b", "c"}

    ok(site.delete(path), 204)
    assert site.sweep()["merged"] == 1 and site.reviews() == []


@pytest.mark.parametrize("change", [person("c", GENK), {(iri("b"), NAME, '"Koen V."', AALST)}],
                         ids=["member", "value"])
def test_a_group_that_has_changed_must_be_seen_again(deploy, change):
    site = deploy(strangers())
    path = held(site)
    site.edit(change)
    assert "has changed" in refusal(site.post(f"{path}/accept"))
    assert site.dump() == site.before | change
    [review] = site.reviews()
    ok(site.post(f"/reviews/{review['id']}/accept"))
    assert persons(site.dump()) == {"a"}


@on_embedded
def test_wrong_choices_change_nothing(deploy):
    site = deploy(strangers() | {(iri("b"), NAME, '"Public name"', iri("public"))})
    path = held(site)
    for choices in ([], {"member": []}, {"members": [url("a")]}, {"members": [url("a"), url("z")]},
                    {"members": url("a")}, {"master": url("z")}, {"master": 1}, {"values": []},
                    {"values": {"familyName": "Proefmans"}}, {"values": {bare(FAMILY): "Other"}},
                    {"values": {bare(FAMILY): []}}, {"values": {bare(BIRTH[0]): url("z")}},
                    {"values": {bare(FAMILY): {"value": 1, "datatype": []}}},
                    {"values": {bare(NAME): "Public name"}}):
        refusal(site.post(f"{path}/accept", json=choices), 400)
    refusal(site.post(f"{path}/accept", "{", headers={"Content-Type": "application/json"}), 400)
    refusal(site.post("/reviews/99/accept"), 404)
    assert site.dump() == site.before


def test_with_hold_all_only_approved_groups_merge(deploy):
    site = deploy(pairs(5), config=HOLD_ALL)
    assert site.sweep()["held"] == 5
    assert site.dump() == site.before
    page = {"next": "/reviews?limit=2"}
    while page["next"]:
        page = ok(site.get(page["next"]))
        for review in page["reviews"]:
            assert review["reason"] == "approval"
            ok(site.post(f"/reviews/{review['id']}/accept"))
    assert not expect(site.before).differences(site.dump())


@on_embedded
def test_hold_all_also_holds_keys_and_deltas(deploy):
    site = deploy(person("a", GENT), config=HOLD_ALL)
    site.edit(person("b", AALST))
    assert len(site.reviews()) == 1
    assert ok(site.post(f"/reconciliate/{KEY}"), 409)["reason"] == "approval"
    assert persons(site.dump()) == {"a", "b"}
