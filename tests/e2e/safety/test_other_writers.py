"""Other programs that edit a group while it is merged, or afterwards."""
import pytest

from tests.e2e.safety.deployment import deletes, inserts, ok, on_virtuoso, refusal
from tests.e2e.safety.people import (AALST, GENK, GENT, HELD_BY, KEY, MBOX, PUBLIC, iri, mandate,
                                     number, pair, pairs, person, persons, strangers, url, values)
from tests.tools.check_merge import expect
from tests.tools.faults import Faults, once
from tests.tools.quads import to_text
from tests.tools.vocabulary import FAMILY, SAME_AS, TYPE

pytestmark = on_virtuoso
TOMBSTONE = "<http://www.w3.org/ns/activitystreams#Tombstone>"
MODIFIED = "<http://purl.org/dc/terms/modified>"
MOMENTS = {"before adding": ("before", inserts), "after adding": ("after", inserts),
           "before removing": ("before", deletes)}


def meanwhile(site, moment, action):
    when, is_moment = MOMENTS[moment]
    site.proxy.faults = Faults(**{when: once(is_moment, action)})


def about(quads, *names):
    return {quad for quad in quads if {quad[0], quad[2]} & set(map(iri, names))}


def lines(*quads):
    return to_text(quads).splitlines()


@pytest.mark.parametrize("moment", MOMENTS)
@pytest.mark.parametrize("graph", [GENT, AALST])
def test_the_other_record_stays_if_the_master_is_deleted(deploy, moment, graph):
    others = set().union(*(pair(f"a{n}", f"b{n}", number(n + 1)) for n in range(3)))
    site = deploy(person("a", GENT) | person("b", graph) | others
                  | {mandate("a-seat", "a"), (iri("b"), MBOX, '"hers"', graph)})
    meanwhile(site, moment, lambda: site.delete_resource("a"))
    site.sweep()
    after = site.dump()
    assert persons(after) == {"b", "a0", "a1", "a2"}
    assert about(after, "a", "b", "b-id") == about(site.before, "b", "b-id")


def test_so_it_does_for_a_master_of_a_batch_that_was_read_ahead(deploy):
    site = deploy(pairs(60))
    meanwhile(site, "before removing", lambda: site.delete_resource("a50"))
    assert site.sweep()["merged"] == 59
    assert about(site.dump(), "a50", "b50") == about(site.before, "b50")


def test_an_accepted_review_whose_master_is_deleted_merges_nothing(deploy):
    site = deploy(strangers())
    site.sweep()
    meanwhile(site, "before adding", lambda: site.delete_resource("a"))
    refusal(site.post("/reviews/1/accept"))
    assert about(site.dump(), "a", "b") == about(site.before, "b")


@pytest.mark.parametrize("deleted", [(iri("b"), MBOX, '"hers"', AALST), mandate("b-seat", "b"),
                                     (iri("a"), FAMILY, '"Proefmans"', GENT)])
def test_the_merge_goes_by_what_is_left_after_a_deletion(deploy, deleted):
    site = deploy(pair() | {(iri("b"), MBOX, '"hers"', AALST)})
    meanwhile(site, "before adding", lambda: site.edit(remove=[deleted]))
    assert site.sweep()["merged"] == 1
    assert not expect(site.before - {deleted}).differences(site.dump())


def test_a_link_that_is_moved_by_hand_meanwhile_stays(deploy):
    site = deploy(pair() | {(iri("b-seat"), TYPE, iri("Mandate"), PUBLIC)})

    def merge_by_hand():
        site.edit({mandate("b-seat", "a")})
        site.delete_resource("b")

    meanwhile(site, "before adding", merge_by_hand)
    site.sweep()
    assert about(site.dump(), "a", "b") == about(site.before, "a") | {mandate("b-seat", "a")}


def test_a_link_that_is_added_meanwhile_follows_without_a_delta(deploy):
    site = deploy(pair())
    meanwhile(site, "before adding", lambda: site.edit({mandate("new-seat", "b")}))
    site.sweep()
    site.settle()
    assert values(site.dump(), "new-seat", HELD_BY) == {iri("a")}


def test_a_forced_undo_shows_what_stays_and_restores_the_rest(deploy):
    site = deploy(person("a", GENT) | person("b", GENT, family="Proefmanss")
                  | {mandate(f"seat{n}", "a") for n in range(5)}
                  | {mandate(name, "b") for name in ("kept", "given-away", "deleted")})
    undo = f"/merges/{site.merge(KEY)['id']}/undo"
    site.edit(remove=[mandate("given-away", "a"), mandate("deleted", "a"),
                      (iri("b"), SAME_AS, iri("a"), GENT)], add=[mandate("given-away", "z")])
    edited = site.dump()
    assert "force" in refusal(site.post(undo))
    plan = ok(site.post(f"{undo}?force&dry-run"))
    withheld = [mandate("deleted", "b"), mandate("given-away", "b")]
    assert plan["stays"] == lines(mandate("given-away", "z"))
    assert plan["not_restored"] == lines(*withheld)
    assert site.dump() == edited
    ok(site.post(f"{undo}?force"))
    assert site.dump() == site.before - set(withheld) | {mandate("given-away", "z")}


def test_a_corrected_name_is_not_doubled_by_a_forced_undo_of_the_job(deploy, run):
    site = deploy(person("a", GENT, family="Proefmanss") | person("b", GENT) | person("c", GENT))
    site.sweep("?strategy=selectMajority")
    corrected = (iri("a"), FAMILY, '"Proefmens"', GENT)
    site.edit(remove=[(iri("a"), FAMILY, '"Proefmans"', GENT)], add=[corrected])
    site.server.stop()
    assert "force" in run("undo", "--job", 1, *site.flags).stderr
    shown = run("undo", "--job", 1, "--force", "--dry-run", *site.flags).stdout
    assert "stays" in shown and "Proefmens" in shown
    assert run("undo", "--job", 1, "--force", *site.flags).returncode == 0
    assert site.dump() == site.before - {(iri("a"), FAMILY, '"Proefmanss"', GENT)} | {corrected}


def test_a_later_time_of_modification_is_no_conflict_and_stays_alone(deploy):
    old, new = ((iri("a"), MODIFIED, f'"{year}"', GENT) for year in (2020, 2040))
    site = deploy(person("a", GENT) | person("b", GENT) | {old})
    merge = site.merge(KEY)
    site.edit(remove=[quad for quad in site.dump() if quad[1] == MODIFIED], add=[new])
    ok(site.post(f"/merges/{merge['id']}/undo"))
    assert site.dump() == site.before - {old} | {new}


def test_nobody_returns_under_a_later_tombstone(deploy):
    site = deploy(pair())
    undo = f"/merges/{site.merge(KEY)['id']}/undo"
    site.edit({(iri("b"), TYPE, TOMBSTONE, AALST)})
    assert "tombstone" in refusal(site.post(undo))
    ok(site.post(f"{undo}?force"))
    assert site.dump() == site.before


def resolved(site, name):
    answer = ok(site.get(f"/resolve?iri={url(name)}"))
    return answer["iri"].rpartition("/")[2], answer["merges"]


@pytest.mark.parametrize("route", ["/reconciliate", f"/reconciliate/{KEY}"])
@pytest.mark.parametrize("master, retired", ["ab", "ba"])
def test_a_store_that_is_restored_and_merged_again(deploy, route, master, retired):
    site = deploy(pair())
    first = site.merge(KEY)
    backup = site.before | {mandate("new-seat", master)}
    site.proxy.clear()
    site.proxy.load(backup)
    reply = site.post(route)
    if reply.status == 202:
        site.finish(reply.json["id"])
    second, earlier = site.merges()
    assert earlier["state"] == "reverted"
    assert resolved(site, retired) == (master, [second["id"]])
    assert resolved(site, master) == (master, [])
    assert "not in the store" in refusal(site.post(f"/merges/{first['id']}/undo"))
    ok(site.post(f"/merges/{second['id']}/undo"))
    assert site.dump() == backup
    assert [resolved(site, name) for name in "ab"] == [("a", []), ("b", [])]


def test_a_person_whose_master_is_not_in_the_backup_lives_again(deploy):
    site = deploy(pair())
    site.sweep()
    site.proxy.clear()
    site.proxy.load(person("b", AALST))
    site.sweep()
    assert resolved(site, "b") == ("b", [])


def test_a_retired_person_who_is_written_again_is_no_restored_backup(deploy):
    site = deploy(pair() | person("c", GENK))
    first = site.merge(KEY)
    site.edit(remove=[(iri("b"), SAME_AS, iri("a"), AALST)], add=person("b", AALST))
    site.sweep()
    assert ok(site.get(f"/merges/{first['id']}"))["state"] == "done"
    assert resolved(site, "c") == ("a", [first["id"]]) and persons(site.dump()) == {"a"}
