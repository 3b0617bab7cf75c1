"""A decision on a group means what the clerk saw."""
import contextlib
import itertools
import random

import pytest

from tests.e2e.safety.deployment import (ROUNDS, SEED, deletes, inserts, ok, on_embedded,
                                         on_virtuoso, refusal)
from tests.e2e.safety.people import (AALST, GENK, GENT, KEY, PUBLIC, iri, number, person, persons,
                                     strangers, url, values)
from tests.tools.faults import Faults, once
from tests.tools.program import wait_until
from tests.tools.vocabulary import FAMILY, IDENTIFIER, NAME, NOTATION, bare

MISTYPED = KEY[:-1] + "7"
TOM = {"given": "Tom", "family": "Voorbeeld"}
MIAS = person("a", GENT, given="Mia") | person("b", AALST, given="Mia")
MIAS_AND_TOM = MIAS | person("c", GENK, **TOM)
MIAS_AND_TOMS = MIAS_AND_TOM | person("d", PUBLIC, **TOM)
SPLIT = {"parts": [[url("a"), url("b")], {"members": [url("c"), url("d")], "master": url("d")}]}


def alike(name, graph, key=None, **names):
    quads = person(name, graph, key, born="1971-04-12", **names)
    return {quad for quad in quads if key or quad[1] not in (IDENTIFIER, NOTATION)}


OTHERS = (person("y", GENT, number(7), "Koen", "Voorbeeld", "1964-09-03")
          | person("z", GENT, number(9), "Zoë", "Verzinsel", "2002-01-15"))


def path(review):
    return f"/reviews/{review['id']}"


def names(iris):
    return "".join(sorted(it.rpartition("/")[2] for it in iris))


def held(site):
    site.sweep()
    [review] = site.reviews()
    return review


def suggested(site):
    assert site.wait(site.start_job("/look-alikes"))["state"] == "done"
    return {names(review["members"]): review for review in site.reviews()}


def numbers_of(quads, name, graph):
    links = {o for s, p, o, g in quads if (s, p, g) == (iri(name), IDENTIFIER, graph)}
    return {o.strip('"') for s, p, o, g in quads if s in links and (p, g) == (NOTATION, graph)}


@pytest.mark.parametrize("answer", ["accept", "accept?dry-run", "reject"])
def test_no_answer_is_taken_for_a_group_that_has_changed(deploy, answer):
    site = deploy(strangers())
    seen = held(site)
    site.edit({(iri("b"), NAME, '"Koen V."', AALST)})
    refused = ok(site.post(f"{path(seen)}/{answer}"), 409)
    [review] = site.reviews()
    assert refused["review"] == review["id"] != seen["id"] and "Koen V." in str(review["records"])
    assert site.get(path(seen)).headers["Location"] == path(review)
    assert ok(site.get("/history"))["events"] == []


def test_a_partial_accept_is_recorded_and_withdrawing_it_brings_back_the_whole_group(deploy):
    site = deploy(MIAS_AND_TOM | {(iri("b"), FAMILY, '"Proefmans-Das"', AALST)})
    review = held(site)
    choices = {"members": [url("a"), url("b")], "master": url("b"),
               "values": {bare(FAMILY): "Proefmans-Das"}}
    ok(site.post(f"{path(review)}/accept", json=choices))
    decided = ok(site.get(path(review)))
    assert (decided["master"], decided["left_out"]) == (url("b"), [url("c")])
    assert [it["value"] for field in decided["fields"] if field["field"] == bare(FAMILY)
            for it in field["chosen"]] == ["Proefmans-Das"]

    ok(site.delete(path(review)), 204)
    assert site.dump() == site.before and ok(site.get(path(review)))["left_out"] == [url("c")]
    [again] = site.reviews()
    assert again["records"] == review["records"]
    ok(site.post(f"{path(again)}/accept", json=choices))
    assert persons(site.dump()) == {"b", "c"}


def test_withdrawing_a_rejection_brings_the_review_back_at_once(deploy):
    site = deploy(strangers())
    review = held(site)
    ok(site.post(f"{path(review)}/reject"))
    ok(site.delete(path(review)), 204)
    [again] = site.reviews()
    assert (again["reason"], again["records"]) == ("strangers", review["records"])
    ok(site.post(f"{path(again)}/accept"))


def test_a_group_is_split_into_parts_and_that_is_withdrawn_as_one(deploy):
    site = deploy(MIAS_AND_TOMS)
    review = held(site)
    planned = ok(site.post(f"{path(review)}/accept?dry-run", json=SPLIT))
    assert [it["master"] for it in planned["merges"]] == [url("a"), url("d")]
    assert site.dump() == site.before
    ok(site.post(f"{path(review)}/accept", json=SPLIT))
    assert persons(site.dump()) == {"a", "d"}
    assert [names(it["members"]) for it in ok(site.get(path(review)))["parts"]] == ["ab", "cd"]
    assert (site.sweep()["rejected"], site.reviews()) == (1, [])
    assert [it["action"] for it in ok(site.get("/history"))["events"]].count("accept") == 1

    ok(site.delete(path(review)), 204)
    assert site.dump() == site.before
    assert [names(it["members"]) for it in site.reviews()] == ["abcd"]


@on_embedded
def test_wrong_parts_change_nothing(deploy):
    site = deploy(MIAS_AND_TOMS)
    a, b, c = map(url, "abc")
    review = held(site)
    for body in ({"parts": []}, {"parts": a}, {"parts": [a, b]}, {"parts": [[a], [b]]},
                 {"parts": [[a, b], [b, c]]}, {"parts": [[a, b], []]}, {"parts": [{"master": a}]},
                 {"parts": [[a, b], [url("z")]]}, {"parts": [[a, b]], "master": a},
                 {"parts": [{"members": [a, b], "master": c}]}):
        refusal(site.post(f"{path(review)}/accept", json=body), 400)
    refusal(site.post(f"{path(review)}/reject", json={"members": [a, b]}), 400)
    assert site.dump() == site.before and site.reviews() == [review]


def test_those_left_out_together_may_still_be_each_other(deploy):
    site = deploy(MIAS_AND_TOMS)
    first = held(site)
    ok(site.post(f"{path(first)}/accept", json={"members": [url("a"), url("b")], "note": "Mia"}))
    review = held(site)
    [apart] = review["apart"]
    assert (review["reason"], apart["review"], apart["note"]) == (
        "decided-before", first["id"], "Mia")
    assert sorted(map(names, apart["parts"])) == ["a", "cd"]
    assert f"review {first['id']}" in review["message"]
    ok(site.post(f"{path(review)}/accept", json={"members": [url("c"), url("d")]}))
    assert (site.sweep()["rejected"], site.reviews()) == (1, [])


def test_a_rejection_follows_its_members_through_later_merges(deploy):
    site = deploy(alike("b", GENT) | alike("c", AALST) | OTHERS)
    ok(site.post(f"{path(suggested(site)['bc'])}/reject"))
    site.edit(alike("a", GENK, KEY))
    ok(site.post(f"{path(suggested(site)['ab'])}/accept"))
    assert site.reviews() == [] and suggested(site) == {}


def test_a_rejection_holds_in_the_sweep_that_renames_a_member(deploy):
    def with_mistyped(name, graph):
        return {(iri(name), IDENTIFIER, iri(f"{name}-id2"), graph),
                (iri(f"{name}-id2"), NOTATION, f'"{MISTYPED}"', graph)}

    site = deploy(person("b", GENT) | with_mistyped("b", GENT) | person("c", AALST, MISTYPED))
    site.undo(site.sweep())
    ok(site.post(f"{path(held(site))}/reject"))
    newcomer = person("a", GENK) | {(iri(f"seat{n}"), iri("heldBy"), iri("a"), GENK) for n in "123"}
    site.edit(newcomer)
    assert site.sweep("?dry-run")["rejected"] == 1
    site.sweep()
    assert persons(site.dump()) == {"a", "c"}


def test_a_rejection_is_asked_again_when_both_have_the_same_number(deploy):
    site = deploy(alike("a", GENT, KEY) | alike("b", AALST) | OTHERS)
    first = suggested(site)["ab"]
    ok(site.post(f"{path(first)}/reject"))
    site.edit(alike("b", AALST, KEY))
    review = held(site)
    assert (review["reason"], review["apart"][0]["review"]) == ("new-evidence", first["id"])
    assert ok(site.get("/report"))["held"] == 1 and persons(site.dump()) >= {"a", "b"}
    ok(site.post(f"{path(review)}/reject"))
    assert (site.sweep()["rejected"], site.reviews()) == (1, [])


@on_embedded
def test_only_what_both_have_come_to_share_is_new_evidence(deploy):
    site = deploy(strangers())
    ok(site.post(f"{path(held(site))}/reject"))
    site.edit({(iri("a"), NAME, '"L. Proefmans"', GENT)})
    assert site.sweep()["rejected"] == 1
    site.edit({(iri("b"), NAME, '"L. Proefmans"', AALST)})
    assert held(site)["reason"] == "new-evidence"


def test_accepting_a_lookalike_leaves_the_other_suggestions_mergeable(deploy):
    site = deploy(alike("a", GENT, KEY) | alike("b", GENT, MISTYPED) | alike("c", AALST)
                  | alike("d", GENK) | OTHERS)
    assert len(suggested(site)) >= 3
    while reviews := site.reviews():
        ok(site.post(f"{path(reviews[0])}/accept"))
    assert persons(site.dump()) == {"a", "y", "z"}


def test_a_value_can_be_chosen_when_neither_has_a_number(deploy):
    site = deploy(alike("a", GENT) | alike("b", GENT, family="Proefman") | OTHERS)
    choices = {"master": url("a"), "values": {bare(FAMILY): "Proefman"}}
    ok(site.post(f"{path(suggested(site)['ab'])}/accept", json=choices))
    assert values(site.dump(), "a", FAMILY) == {'"Proefman"'}


@pytest.mark.parametrize("master", "ab")
def test_a_mistyped_number_gives_way_in_a_graph_that_has_the_right_one(deploy, master):
    staff = {(iri("b"), IDENTIFIER, iri("staff"), GENT), (iri("staff"), NOTATION, '"1042"', GENT)}
    site = deploy(alike("a", GENT, KEY) | alike("b", GENT, MISTYPED) | staff | OTHERS)
    review = suggested(site)["ab"]
    merge = ok(site.post(f"{path(review)}/accept", json={"master": url(master)}))
    [contest] = [it for it in merge["fields"] if it["field"] == bare(IDENTIFIER)]
    assert [it["label"] for it in contest["beaten"]] == [MISTYPED]
    assert numbers_of(site.dump(), master, GENT) == {KEY, "1042"}
    assert MISTYPED not in str(site.dump())
    ok(site.delete(path(review)), 204)
    assert site.dump() == site.before


@on_embedded
@pytest.mark.parametrize("seed", range(SEED, SEED + 2 * ROUNDS))
def test_whatever_is_decided_every_review_can_be_answered_and_all_is_taken_back(deploy, seed):
    dice = random.Random(seed)
    everyone = "abcdefgh"
    site = deploy(OTHERS.union(*(
        alike(name, dice.choice([GENT, AALST]), dice.choice([KEY, KEY, KEY, MISTYPED, None]))
        for name in everyone)), config="[merge]\nhold_all = true")

    def living(member):
        return ok(site.get(f"/resolve?iri={member}"))["iri"]

    site.sweep()
    suggested(site)
    decided, apart = [], []
    while (reviews := site.reviews()) and len(decided) < 12:
        review = dice.choice(reviews)
        # Only a decision that is named on the review may be overruled by answering it.
        named = {it["review"] for it in review["apart"]}
        members = dice.sample(review["members"], len(review["members"]))
        cut = dice.randrange(len(members))
        parts = [part for part in (members[:cut], members[cut:]) if part]
        is_rejection = len(parts) == len(members)
        reply = (site.post(f"{path(review)}/reject") if is_rejection
                 else site.post(f"{path(review)}/accept", json={"parts": parts}))
        ok(reply)
        decided.append(review)
        apart = [it for it in apart if it[0] not in named]
        if len(parts) == 2:
            apart += [(review["id"], *pair) for pair in itertools.product(*parts)]
        assert [it for it in apart if living(it[1]) == living(it[2])] == []
        site.sweep()
    assert decided
    for review in reversed(decided):
        ok(site.delete(path(review)), 204)
    assert site.dump() == site.before


@on_virtuoso
@pytest.mark.parametrize("answer", ["accept", "reject"])
def test_a_deleted_member_is_not_decided_on(deploy, answer):
    site = deploy(MIAS_AND_TOM)
    review = held(site)
    site.delete_resource("b")
    successor = ok(site.post(f"{path(review)}/{answer}"), 409)["review"]
    assert names(ok(site.get(f"/reviews/{successor}"))["members"]) == "ac"
    site.delete_resource("c")
    assert ok(site.post(f"/reviews/{successor}/{answer}"), 409)["review"] is None
    assert (site.reviews(), persons(site.dump())) == ([], {"a"})


@on_virtuoso
def test_a_member_deleted_during_an_accept_stops_it(deploy):
    site = deploy(MIAS_AND_TOM)
    review = held(site)
    site.proxy.faults = Faults(before=once(inserts, lambda: site.delete_resource("c")))
    ok(site.post(f"{path(review)}/accept"), 409)
    assert site.dump() == {quad for quad in site.before if iri("c") not in quad}
    assert [names(it["members"]) for it in site.reviews()] == ["ab"]


@on_virtuoso
def test_an_accept_that_the_store_refuses_decides_nothing(deploy):
    site = deploy(strangers())
    review = held(site)
    site.proxy.faults = Faults(garble="INSERT")
    assert site.post(f"{path(review)}/accept").status == 502
    site.proxy.faults = Faults()
    assert (site.dump(), site.reviews()) == (site.before, [review])
    assert ok(site.get("/history"))["events"] == []
    ok(site.post(f"{path(review)}/accept"))


@on_virtuoso
@pytest.mark.parametrize("moment", [inserts, deletes])
@pytest.mark.parametrize("failure", ["outage", "kill"])
def test_a_split_that_is_cut_short_is_finished_with_its_review(deploy, moment, failure):
    site = deploy(MIAS_AND_TOMS)
    review = held(site)
    if failure == "kill":
        site.kill_at(moment)
    else:
        site.proxy.faults = Faults(
            before=once(moment, lambda: setattr(site.proxy, "faults", Faults(drop=1))))
    with contextlib.suppress(OSError):
        assert site.post(f"{path(review)}/accept", json=SPLIT | {"note": "Two"}).status == 503
    site.proxy.faults = Faults()
    if failure == "kill":
        site.server.process.wait(30)
        site.server.start()
    wait_until(lambda: site.reviews("?state=accepted"))
    assert "accepted already" in refusal(site.post(f"{path(review)}/reject"))
    assert ok(site.get(path(review)))["note"] == "Two" and persons(site.dump()) == {"a", "d"}
    assert (site.sweep()["rejected"], site.reviews()) == (1, [])
