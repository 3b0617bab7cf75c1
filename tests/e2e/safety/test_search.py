"""Finding persons, merges and reviews by name, number or IRI."""
import random
import threading
from urllib.parse import quote, urlencode

import pytest

from tests.e2e.safety.deployment import (ROUNDS, SEED, inserts, ok, on_embedded, on_virtuoso,
                                         refusal)
from tests.e2e.safety.people import (AALST, GENK, GENT, KEY, OTHER_KEY, iri, number, pair, pairs,
                                     person, persons, strangers, url, values)
from tests.tools.faults import Faults
from tests.tools.program import wait_until
from tests.tools.vocabulary import DATE, FAMILY, NOTATION, bare

HILDE = person("hilde", GENT, OTHER_KEY, "Hilde", "Vermans", "1971-04-12")
ROBERT = person("robert", GENK, number(301), "Robert", "D'Haën")


def search(site, text, **more):
    def ready():
        answer = ok(site.get("/search?" + urlencode({"q": text, **more})))
        return answer if answer["index"]["state"] == "ready" else None

    return wait_until(ready)


def found(site, text):
    return [it["iri"].rpartition("/")[2] for it in search(site, text)["persons"]]


def await_found(site, text, names):
    wait_until(lambda: found(site, text) == names)


def announce(site, added=(), removed=()):
    def described(quads):
        return [{part: {"value": bare(term)} for part, term in
                 zip(("subject", "predicate", "object"), quad)} for quad in quads]

    site.edit(added, removed)
    reply = site.post("/delta", json=[{"inserts": described(added), "deletes": described(removed)}])
    assert reply.status in (202, 204)


def test_a_name_is_found_as_people_type_it(deploy):
    site = deploy(HILDE | ROBERT | person("lies", GENT))
    for text in ("Hilde Vermans", "vermans, HILDE", "Hilde Vremans", "hil verm", "Hilde 1971",
                 "12/04/1971"):
        assert found(site, text) == ["hilde"], text
    assert found(site, "Bob dhaen") == ["robert"]
    assert found(site, "Hilde Proefmans") == []
    assert search(site, "Vermans")["persons"] == [{
        "iri": url("hilde"), "name": "Hilde Vermans", "description": "born 1971-04-12",
        "keys": [OTHER_KEY], "merges": [], "reviews": [],
        "values": {"given_name": ["Hilde"], "family_name": ["Vermans"],
                   "birth_date": ["1971-04-12"]}}]


def test_a_merge_is_found_by_the_name_that_it_removed_until_it_is_erased(deploy):
    site = deploy(person("a", GENT, born="1971-04-12", family="Vermeers")
                  | person("b", GENT, born="1971-04-12", family="Zandloper") | ROBERT)
    assert found(site, "Zandloper") == ["b"]
    merge = ok(site.post("/merges?confirm", json={"master": url("a"), "members": [url("b")]}))
    wait_until(lambda: search(site, "Zandloper")["merges"])
    for text in ("Lies Zandloper", "Vermeers", url("b"), f"<{url('a')}>", KEY):
        answer = search(site, text)
        assert [(it["id"], it["names"]) for it in answer["merges"]] == [
            (merge["id"], ["Lies Vermeers", "Lies Zandloper"])], text
        assert [(it["iri"], it["merges"]) for it in answer["persons"]] == [
            (url("a"), [merge["id"]])], text

    ok(site.post(f"/merges/{merge['id']}/undo"))
    await_found(site, "Zandloper", ["b"])
    assert search(site, "Zandloper")["merges"][0]["state"] == "undone"
    ok(site.delete(f"/history?key={KEY}"))
    assert search(site, "Zandloper")["merges"] == []


@on_embedded
def test_reviews_are_found_with_their_persons(deploy):
    site = deploy(strangers() | HILDE)
    site.sweep()
    [review] = site.reviews()
    for text in ("koen", KEY, url("a")):
        [shown] = search(site, text)["reviews"]
        assert (shown["id"], sorted(shown["names"])) == (
            review["id"], ["Koen Voorbeeld", "Lies Proefmans"])
    assert search(site, "hilde")["reviews"] == []


@pytest.mark.parametrize("spelt", [f'"{KEY} "', f'"{KEY[:6]}/{KEY[6:]}"', f'"{KEY}"@nl'])
def test_looking_up_a_number_finds_what_a_sweep_finds(deploy, spelt):
    odd = {(s, p, spelt if (s, p) == (iri("b-id"), NOTATION) else o, g) for s, p, o, g in pair()}
    site = deploy(odd)
    dotted = f"{KEY[:2]}.{KEY[2:4]}.{KEY[4:6]}-{KEY[6:9]}.{KEY[9:]}"
    assert sorted(found(site, f" {dotted} ")) == ["a", "b"]
    assert ok(site.post(f"/reconciliate/{dotted}?dry-run"))["members"] == [url("a"), url("b")]
    site.server.restart()
    assert site.merge(KEY)["retired"] == [url("b")]
    assert ok(site.post(f"/reconciliate/{KEY}?dry-run")) == {"state": "nothing-to-do"}


@on_embedded
def test_what_is_no_number_is_told_so(deploy):
    site = deploy(HILDE)
    mistyped = OTHER_KEY[:-1] + "0"
    answer = search(site, mistyped)
    assert "fails its check" in answer["message"]
    assert [it["name"] for it in answer["persons"]] == ["Hilde Vermans"]
    assert search(site, "12345")["message"] == "That is no national number."
    assert "message" not in search(site, "Hilde") and "message" not in search(site, KEY)
    assert search(site, KEY)["key"] == KEY and found(site, KEY) == []
    assert ok(site.post(f"/reconciliate/{quote('Hilde Vermans')}?dry-run"))["reason"] == "no-key"
    assert "needs a name" in refusal(site.get("/search?q=+"), 400)
    assert "at most 16" in refusal(site.get("/search?q=" + "a+" * 17), 400)


@on_embedded
def test_lists_are_cut_at_the_limit_and_follow_a_sweep(deploy):
    site = deploy(pairs(30))
    assert len(search(site, "Lies", limit=200)["persons"]) == 60
    site.sweep()
    answer = search(site, "Lies", limit=200)
    assert (len(answer["persons"]), len(answer["merges"]), answer["more"]) == (30, 30, False)
    answer = search(site, "Lies", limit=7)
    assert (len(answer["persons"]), len(answer["merges"]), answer["more"]) == (7, 7, True)
    site.edit(HILDE)
    await_found(site, "Hilde", ["hilde"])


@on_virtuoso
def test_the_index_follows_deltas_and_erasures(deploy):
    site = deploy(ROBERT)
    assert found(site, "Hilde") == []
    announce(site, HILDE)
    await_found(site, "Hilde Vermans", ["hilde"])
    announce(site, [(iri("hilde"), FAMILY, '"Zandloper"', GENT)],
             [(iri("hilde"), FAMILY, '"Vermans"', GENT)])
    await_found(site, "Zandloper", ["hilde"])
    assert found(site, "Vermans") == []
    announce(site, removed=[(iri("hilde-birth"), DATE[0], '"1971-04-12"', GENT)])
    await_found(site, "Hilde 1971", [])
    announce(site, removed=HILDE)
    await_found(site, "Hilde", [])

    site.edit(remove=ROBERT)
    ok(site.delete(f"/history?key={number(301)}"))
    await_found(site, "Robert", [])


@on_virtuoso
def test_after_random_changes_the_index_agrees_with_the_store(deploy):
    site, dice = deploy(pairs(6)), random.Random(SEED)
    search(site, "Lies")
    for step in range(10 * ROUNDS):
        stored, merges = site.dump(), [it for it in site.merges() if it["state"] == "done"]
        someone = iri(dice.choice(sorted(persons(stored))))
        own = [quad for quad in stored if quad[0] == someone]
        action = dice.choice(["add", "rename", "delete", "merge", "undo"])
        if action == "add":
            announce(site, person(f"new{step}", GENK, number(dice.randint(1, 9))))
        elif action == "rename":
            announce(site, [(someone, FAMILY, f'"Naam{step}"', GENT)],
                     [quad for quad in own if quad[1] == FAMILY])
        elif action == "delete" and len(persons(stored)) > 3:
            announce(site, removed=own)
        elif action == "merge":
            site.post(f"/reconciliate/{number(dice.randint(1, 6))}")
        elif merges:
            site.post(f"/merges/{dice.choice(merges)['id']}/undo?force")
        site.settle()

    def indexed():
        return {it["iri"]: set(it["values"].get("family_name", []))
                for it in search(site, "Lies", limit=200)["persons"]}

    stored = site.dump()
    expected = {url(name): {it.strip('"') for it in values(stored, name, FAMILY)}
                for name in persons(stored)}
    wait_until(lambda: indexed() == expected)


@on_virtuoso
def test_the_store_is_read_only_for_a_search_with_a_token(deploy):
    site = deploy(HILDE | person("x", "<http://mu.semte.ch/graphs/landing-zone/a>", KEY, "Hilde"))
    asked = []
    site.proxy.faults = Faults(before=asked.append)
    assert "Hilde" not in refusal(site.get("/search?q=Hilde", headers={"Host": "stack"}), 401)
    announce(site, [(iri("hilde"), FAMILY, '"Zandloper"', AALST)])
    assert asked == []
    assert found(site, "Hilde") == ["hilde"] == found(site, "Zandloper")
    assert "Hilde" not in site.server.log + site.get("/metrics").text


@on_virtuoso
def test_a_search_is_answered_while_a_sweep_waits_for_the_store(deploy):
    site = deploy(pair() | HILDE)
    is_writing, may_go_on = threading.Event(), threading.Event()
    site.proxy.faults = Faults(
        before=lambda request: inserts(request) and (is_writing.set(), may_go_on.wait(60)))
    job = site.start_job("/reconciliate")
    try:
        assert is_writing.wait(60)
        assert found(site, "Hilde") == ["hilde"]
        assert sorted(found(site, KEY)) == ["a", "b"]
    finally:
        may_go_on.set()
    site.finish(job)
    await_found(site, "Lies", ["a"])


@on_virtuoso
def test_a_store_that_is_down_is_reported_and_read_later(deploy):
    site = deploy(HILDE, config="[store]\nattempts = 1")
    site.proxy.faults = Faults(drop=1)
    wait_until(lambda: ok(site.get("/search?q=Hilde"))["index"]["state"] == "failed")
    assert "try again later" in refusal(site.get("/reconcile/persons/suggest/entity"), 503)
    site.proxy.faults = Faults()
    assert found(site, "Hilde") == ["hilde"]
