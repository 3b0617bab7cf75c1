"""Every way to sweep gives what the reference gives.

MERGE_HUMANS, MERGE_SEEDS and MERGE_TANGLES make the generated registries larger.
"""
import os

import pytest

from tests.tools import quads
from tests.tools.make_persons import make_persons
from tests.tools.make_tangles import StackTangle, Tangle, make_tangles
from tests.tools.people import iri, pair, pairs, person, retired, rrn
from tests.tools.program import ROOT
from tests.tools.vocabulary import FAMILY, GIVEN, NAME, NOTATION, SAME_AS, UUID

HUMANS = int(os.environ.get("MERGE_HUMANS", 150))
SEEDS = range(1, 1 + int(os.environ.get("MERGE_SEEDS", 1)))
TANGLES = int(os.environ.get("MERGE_TANGLES", 50))
CASES = sorted((ROOT / "tests" / "cases").glob("*.trig"))

both_strategies = pytest.mark.parametrize("strategy", ["selectFirst", "selectMajority"])
one_way_of_each_kind = pytest.mark.parametrize("swept", ["file", "embedded", "virtuoso"],
                                               indirect=True)


def values(store, subject, predicate):
    return {(o, g) for s, p, o, g in store if (s, p) == (subject, predicate)}


@one_way_of_each_kind
@both_strategies
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_a_case(swept, case, strategy):
    swept(case, strategy).check(strategy)


@pytest.mark.parametrize("swept", ["oxigraph", "mu-auth", "sparql-parser"], indirect=True)
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_a_case_on_other_endpoints(swept, case):
    swept(case).check()


@both_strategies
@pytest.mark.parametrize("seed", SEEDS)
def test_a_messy_registry(swept, seed, strategy):
    result = swept(set(make_persons(HUMANS, seed, messy=True)), strategy)
    result.check(strategy)
    assert len(result.plans) > HUMANS / 10


@one_way_of_each_kind
def test_groups_that_link_to_each_other_across_large_batches(swept):
    count = 900
    links = [(iri(f"b{n}"), iri("knows"), iri(f"{side}{(n * step + 1) % count}"), iri("aalst"))
             for n in range(count) for side, step in (("a", 7), ("b", 11))]
    swept(pairs(count) + links).check()


@both_strategies
@pytest.mark.parametrize("kind", [Tangle, StackTangle])
def test_tangled_registries(swept, strategy, kind):
    result = swept(make_tangles(range(TANGLES), kind), strategy)
    result.check(strategy)
    assert len(result.plans) > TANGLES / 2


@one_way_of_each_kind
def test_placeholders_are_no_keys(swept):
    result = swept([quad for name in "ab" for key in ("00000000000", "00.00.00-000.00", "", "nvt")
                    for quad in person(f"{name}{len(key)}", key)])
    assert result.after == result.before and result.plans == []


@one_way_of_each_kind
def test_a_line_break_in_a_name_is_kept(swept):
    result = swept(person("a", family=r"Proef\nmans") + person("b", graph="aalst"))
    assert values(result.after, iri("a"), FAMILY) == {
        (r'"Proef\nmans"', iri(graph)) for graph in ("gent", "aalst")}


@one_way_of_each_kind
def test_persons_without_a_uuid_merge_like_any_other(swept):
    nameless = [quad for quad in pair(0) if quad[1] != UUID]
    assert retired(swept(nameless + pair(1)).after) == {"b0", "b1"}


@one_way_of_each_kind
def test_a_public_mandate_still_reaches_a_name_and_no_number(swept):
    after = swept(ROOT / "tests" / "cases" / "public-graph.trig").after
    public = {quad for quad in after if quad[3] == iri("public")}
    [(holder, _)] = values(public, iri("mandate"), iri("heldBy"))
    assert holder == iri("a") and values(public, holder, FAMILY)
    assert not any(p == NOTATION for _, p, _, _ in public)


def test_an_excluded_graph_is_neither_read_nor_written(swept):
    archived = person("c", graph="archive/2018") + person("d", rrn(1), "vault") + [
        (iri("old"), iri("heldBy"), iri("b0"), iri("vault"))]
    config = "[profile]\nexclude_graphs = ['http://example.org/arch*', 'http://example.org/vault']"
    after = swept(pair() + person("e", rrn(1)) + archived, config=config).after
    assert retired(after) == {"b0"}
    assert {quad for quad in after if quad[3] not in (iri("gent"), iri("aalst"))} == set(archived)


@one_way_of_each_kind
def test_a_graph_can_be_kept_from_receiving_copies(swept):
    data = pair() + [(iri("a0"), NAME, '"only gent knows"', iri("gent")),
                     (iri("b0"), GIVEN[1], '"only aalst knows"', iri("aalst"))]
    after = swept(data, config="[profile]\nno_copies_to = ['http://example.org/aalst']").after
    assert values(after, iri("a0"), NAME) == {('"only gent knows"', iri("gent"))}
    assert len(values(after, iri("a0"), GIVEN[1])) == 2
    assert values(after, iri("a0"), FAMILY) == {
        ('"Proefmans"', iri(graph)) for graph in ("gent", "aalst")}


@one_way_of_each_kind
@pytest.mark.parametrize("strategy, own, given, family", [
    ("selectFirst", "selectMajority", '"L."', '"Proefmans"'),
    ("selectMajority", "selectFirst", '"Lies"', '"Proefman"')])
def test_a_field_can_have_its_own_strategy(swept, strategy, own, given, family):
    data = person("a", given="L.", family="Proefman") + person("b") + person("c")
    after = swept(data, strategy, f"[profile.strategies]\n'foaf:familyName' = '{own}'").after
    assert values(after, iri("a"), GIVEN[0]) == {(given, iri("gent"))}
    assert values(after, iri("a"), FAMILY) == {(family, iri("gent"))}


def test_the_organisations_example(swept):
    examples = ROOT / "examples"
    result = swept(examples / "organisations.trig",
                   config=(examples / "organisations.toml").read_text())
    assert {(s, o) for s, p, o, _ in result.after if p == SAME_AS} == {
        (iri("bakery-2"), iri("bakery-1")), (iri("bakery-3"), iri("bakery-1"))}
    assert [plan.get("reason") for plan in result.plans] == [None, "several-keys"]
    assert values(result.after, iri("bakery-1"), "<http://schema.org/legalName>") == {
        ('"Bakkerij De Proef bv"', iri(graph)) for graph in ("permits", "subsidies")}
    assert values(result.after, iri("grant-7"), iri("paidTo")) == {
        (iri("bakery-1"), iri("subsidies"))}
    assert quads.to_text(result.after).count("0123.456.749") == 2
