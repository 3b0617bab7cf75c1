"""Statements that other programs write about a retired IRI."""
from tests.e2e.safety.deployment import ok, on_embedded, on_virtuoso, refusal
from tests.e2e.safety.people import (AALST, GENK, GENT, KEY, KNOWS, MBOX, iri, mandate, pair,
                                     person, url, values)
from tests.tools.people import delta as announcing
from tests.tools.vocabulary import BIRTH, FAMILY, GIVEN, SAME_AS


@on_virtuoso
def test_a_sweep_moves_them_to_the_master_and_its_undo_moves_them_back(deploy):
    site = deploy(pair())
    site.sweep()
    merged = site.dump()
    late = {mandate("late-seat", "b"), (iri("b"), MBOX, '"late"', AALST),
            (iri("b"), FAMILY, '"Proefmanss"', AALST)}
    site.edit(late)
    assert site.sweep("?dry-run")["late_links"] == 1
    assert site.dump() == merged | late

    sweep = site.sweep()
    assert site.dump() == merged | {mandate("late-seat", "a"), (iri("a"), MBOX, '"late"', AALST)}
    [entry] = site.merges("?kind=late-links")
    assert [value["value"] for field in entry["fields"] for value in field["beaten"]] == [
        "Proefmanss"]
    assert site.sweep()["late_links"] == 0
    site.undo(sweep)
    assert site.dump() == merged | late


@on_virtuoso
def test_links_to_a_retired_node_move_to_its_successor(deploy):
    site = deploy(pair())
    site.sweep()
    merged = site.dump()
    site.edit({(iri("twin"), BIRTH[0], iri("b-birth"), AALST)})
    assert site.sweep()["late_links"] == 1
    assert site.dump() == merged | {(iri("twin"), BIRTH[0], iri("a-birth"), AALST)}


def test_a_delta_moves_them_at_once_and_a_forced_undo_takes_them_back_too(deploy):
    site = deploy(pair())
    merge = site.merge(KEY)
    merged = site.dump()
    late = [mandate("late-seat", "b"), (iri("twin"), BIRTH[0], iri("b-birth"), AALST)]
    site.edit(late)
    if site.proxy:
        ok(site.post("/delta", json=announcing(late)), 202)
        site.settle()
    assert site.dump() == merged | {mandate("late-seat", "a"),
                                    (iri("twin"), BIRTH[0], iri("a-birth"), AALST)}
    ok(site.post("/delta", json=announcing([mandate("late-seat", "a")])), 204)
    assert "force" in refusal(site.post(f"/merges/{merge['id']}/undo"))
    ok(site.post(f"/merges/{merge['id']}/undo?force"))
    assert site.dump() == site.before | set(late)
    assert len(site.reviews("?state=rejected")) == 1


def test_they_follow_a_chain_of_merges(deploy):
    site = deploy(pair())
    site.sweep()
    site.edit(person("z", GENK) | {(iri(f"old{n}"), SAME_AS, iri("z"), GENK) for n in range(3)})
    site.sweep()
    site.edit({mandate("late-seat", "b")})
    site.sweep()
    assert mandate("late-seat", "z") in site.dump()


def test_a_same_as_that_is_not_ours_is_left_alone(deploy):
    foreign = {(iri("wiki"), SAME_AS, iri("a"), GENT), (iri("wiki"), MBOX, '"theirs"', GENT),
               (iri("x"), KNOWS, iri("wiki"), GENT)}
    site = deploy(pair() | foreign)
    site.sweep()
    assert site.sweep()["late_links"] == 0
    assert site.dump() >= foreign


@on_embedded
def test_a_retired_iri_that_now_describes_a_stranger_is_held(deploy):
    site = deploy(pair())
    site.sweep()
    site.edit({(iri("b"), FAMILY, '"Voorbeeld"', AALST), (iri("b"), GIVEN[0], '"Koen"', AALST)})
    edited = site.dump()
    assert site.sweep()["held"] == 1 and site.dump() == edited
    [review] = site.reviews("?kind=late-links")
    assert ok(site.post(f"/reviews/{review['id']}/accept"))["master"] == url("a")
    assert values(site.dump(), "b", FAMILY) == set()


@on_virtuoso
def test_moved_links_are_undone_before_their_merge(deploy):
    site = deploy(pair())
    merge = site.merge(KEY)
    site.edit({mandate("late-seat", "b")})
    sweep = site.sweep()
    assert "undo it first" in refusal(site.post(f"/merges/{merge['id']}/undo"))
    site.undo(sweep)
    ok(site.post(f"/merges/{merge['id']}/undo"))
    site.sweep()
    assert site.dump() == site.before | {mandate("late-seat", "b")}


@on_virtuoso
def test_they_stay_where_they_are_if_the_master_has_been_deleted(deploy):
    site = deploy(pair())
    site.sweep()
    site.edit(remove=[quad for quad in site.dump() if quad[0] == iri("a")],
              add=[mandate("late-seat", "b")])
    edited = site.dump()
    site.sweep()
    assert site.dump() == edited
