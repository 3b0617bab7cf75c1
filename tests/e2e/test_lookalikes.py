"""Look-alikes in the triple store: suggested, and merged only when a person accepts."""
import json

import pytest

from tests.tools import quads
from tests.tools.vocabulary import (BIRTH, DATE, FAMILY, GENDER, GIVEN, IDENTIFIER, NOTATION,
                                    PERSON, TYPE)

RRN, OTHER_RRN, MISTYPED = "71041212465", "71041212663", "71041212456"


def iri(name):
    return f"<http://example.org/{name}>"


def person(name, key, given="Lies", family="Proefman", born="1971-04-12", gender=None):
    """A person in a graph of their own."""
    subject, birth, identifier = iri(name), iri(f"{name}-birth"), iri(f"{name}-key")
    triples = [(subject, TYPE, PERSON), (subject, GIVEN[0], f'"{given}"'),
               (subject, FAMILY, f'"{family}"'), (subject, BIRTH[0], birth),
               (birth, DATE[0], f'"{born}"')]
    if key:
        triples += [(subject, IDENTIFIER, identifier), (identifier, NOTATION, f'"{key}"')]
    if gender:
        triples.append((subject, GENDER[0], iri(gender)))
    return {(*triple, iri(f"graph-{name}")) for triple in triples}


STRANGERS = (person("koen", "64090320149", "Koen", "Voorbeeld", "1964-09-03")
             | person("zoe", None, "Zoë", "Verzinsel", "2002-01-15"))


class Registry:
    def __init__(self, server, store=None):
        self.server, self.store = server, store

    def dump(self):
        return self.store.dump() if self.store else quads.parse(self.server.get("/data").body)

    def search(self, query=""):
        job = self.server.wait_for_job(self.server.post(f"/look-alikes{query}").headers["Location"])
        assert job["state"] == "done"
        return job

    def suggestions(self):
        return self.server.get("/reviews?kind=look-alike").json["reviews"]

    def suggested(self):
        self.search()
        return self.suggestions()


@pytest.fixture
def embedded(serve, tmp_path):
    def start(persons):
        (tmp_path / "persons.nq").write_text(quads.to_text(persons | STRANGERS))
        return Registry(serve("--load", tmp_path / "persons.nq"))
    return start


@pytest.fixture(params=["embedded", "virtuoso"])
def each_store(request, serve, embedded):
    def start(persons):
        store = request.getfixturevalue("virtuoso")
        store.load(persons | STRANGERS)
        return Registry(serve("--endpoint", store.endpoint), store)
    return embedded if request.param == "embedded" else start


@pytest.mark.parametrize("key, reason", [(None, "missing-key"), (MISTYPED, "mistyped-key")])
def test_accepting_copies_nothing_to_a_graph_without_the_key_and_is_undone(each_store, key, reason):
    registry = each_store(person("b", RRN, gender="FEMALE") | person("a", key, family="Proefmans"))
    before = registry.dump()
    (review,) = registry.suggested()
    assert (review["reason"], review["key"]) == (reason, RRN)
    assert review["probability"] > 0.5
    assert {it["field"]: it["agreement"] for it in review["evidence"]}["birth_date"] == "same"
    assert registry.dump() == before

    merge = registry.server.post(f"/reviews/{review['id']}/accept").json
    assert merge["retired"] == ["http://example.org/a"]

    def values_in(dump, name):
        return {(p, o) for _, p, o, g in dump if g == iri(f"graph-{name}") and "sameAs" not in p}

    for name in "ab":
        assert values_in(registry.dump(), name) == values_in(before, name)
    assert (iri("b"), FAMILY, '"Proefmans"', iri("graph-a")) in registry.dump()
    assert registry.server.post(f"/merges/{merge['id']}/undo").status == 200
    assert registry.dump() == before
    assert registry.suggested() == []


def test_two_valid_keys_are_never_suggested_not_even_through_a_third(embedded):
    registry = embedded(person("a", RRN) | person("b", OTHER_RRN) | person("c", None))
    first, second = registry.suggested()
    assert all("http://example.org/c" in review["members"] for review in (first, second))
    chosen = {"master": "http://example.org/c"}
    assert registry.server.post(f"/reviews/{first['id']}/accept", json=chosen).status == 200
    assert registry.server.post(f"/reviews/{second['id']}/accept").status == 409
    assert registry.suggestions() == registry.suggested() == []


def test_persons_who_share_a_key_are_left_to_the_sweep(embedded):
    assert embedded(person("a", RRN) | person("b", RRN)).suggested() == []


def test_two_persons_without_keys_can_be_merged(embedded):
    registry = embedded(person("a", None) | person("b", None))
    (review,) = registry.suggested()
    assert registry.server.post(f"/reviews/{review['id']}/accept").json["state"] == "done"
    assert registry.suggested() == []


def test_a_rejection_is_remembered_until_it_is_withdrawn(embedded):
    registry = embedded(person("a", RRN) | person("b", None))
    (review,) = registry.suggested()
    assert registry.suggested() == [review]
    registry.server.post(f"/reviews/{review['id']}/reject")
    registry.server.restart()
    assert (registry.search()["rejected"], registry.suggestions()) == (1, [])
    registry.server.delete(f"/reviews/{review['id']}")
    assert len(registry.suggested()) == 1


def test_a_withdrawn_acceptance_can_be_accepted_again(embedded):
    registry = embedded(person("a", RRN) | person("b", None))
    before = registry.dump()
    (review,) = registry.suggested()
    registry.server.post(f"/reviews/{review['id']}/accept")
    assert registry.server.delete(f"/reviews/{review['id']}").status == 204
    assert registry.dump() == before
    (again,) = registry.server.get("/reviews").json["reviews"]
    assert again["evidence"] == review["evidence"]
    assert registry.server.post(f"/reviews/{again['id']}/accept").status == 200


def test_a_dry_run_only_counts_and_a_sweep_merges_no_suggestion(embedded):
    registry = embedded(person("a", RRN) | person("b", MISTYPED))
    before = registry.dump()
    assert (registry.search("?dry-run")["held"], registry.suggestions()) == (1, [])
    registry.search()
    registry.server.wait_for_job(registry.server.post("/reconciliate").headers["Location"])
    assert registry.dump() == before
    assert len(registry.suggestions()) == 1


def test_a_dry_run_lists_each_pair_until_its_history_is_erased(embedded):
    registry = embedded(person("a", RRN) | person("b", None) | person("c", MISTYPED))
    path = registry.search("?dry-run")["plan"]
    plans = [json.loads(line) for line in registry.server.get(path).text.splitlines()]
    assert registry.suggestions() == []
    assert len(plans) >= 2
    assert ([(plan["members"], plan["reason"], plan["records"]) for plan in plans]
            == [(it["members"], it["reason"], it["records"]) for it in registry.suggested()])
    assert registry.server.delete(f"/history?key={RRN}").status == 200
    assert RRN not in registry.server.get(path).text


@pytest.mark.parametrize("key", [None, MISTYPED])
def test_a_later_sweep_copies_nothing_to_the_graph_without_the_key(embedded, key):
    registry = embedded(person("b", RRN) | person("c", key))
    server = registry.server
    (review,) = registry.suggested()
    assert server.post(f"/reviews/{review['id']}/accept").status == 200

    def keyless_values():
        return {(p, o) for _, p, o, g in registry.dump()
                if g == iri("graph-c") and "sameAs" not in p}

    before = keyless_values()
    newcomer = quads.to_text(person("a", RRN, family="Proefmans", gender="FEMALE"))
    added = server.post("/data", newcomer.encode(), headers={"Content-Type": "application/n-quads"})
    assert added.status < 300
    server.wait_for_job(server.post("/reconciliate").headers["Location"])
    assert server.get("/report").json["duplicates"] == 0
    assert keyless_values() == before


def test_a_bis_record_is_suggested_for_its_national_number_and_late_links_still_follow(each_store):
    bis = "71441212355"
    registry = each_store(person("b", RRN) | person("a", bis))
    (review,) = registry.suggested()
    assert (review["reason"], review["key"]) == ("bis-number", RRN)
    assert registry.server.post(f"/reviews/{review['id']}/accept").status == 200
    merged = registry.dump()
    assert {o for s, p, o, _ in merged if (s, p) == (iri("b"), IDENTIFIER)} == {
        iri("a-key"), iri("b-key")}
    assert registry.suggested() == []

    late = (iri("seat"), iri("heldBy"), iri("a"), iri("graph-a"))
    if registry.store:
        registry.store.load([late])
    else:
        registry.server.post("/data", quads.to_text([late]),
                             headers={"Content-Type": "application/n-quads"})
    registry.server.wait_for_job(registry.server.post("/reconciliate").headers["Location"])
    assert registry.dump() == merged | {(iri("seat"), iri("heldBy"), iri("b"), iri("graph-a"))}


def test_two_bis_numbers_are_two_people(embedded):
    assert embedded(person("a", "71441212355") | person("b", "71441212553")).suggested() == []
