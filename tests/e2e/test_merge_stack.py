"""What else lives in a real stack's store: copies, role graphs, single values and tombstones."""
import json
from datetime import datetime, timedelta, timezone

import pytest

from tests.e2e.safety.deployment import Deployment, ok
from tests.tools import quads
from tests.tools.check_merge import expect
from tests.tools.make_tangles import StackTangle, make_tangles
from tests.tools.people import delta, iri, pair, person, renamed, retired, role_graph, rrn, typed
from tests.tools.program import ROOT
from tests.tools.sweeps import plans_of, sweep
from tests.tools.vocabulary import (BIRTH, CREATED, DATE, DELETED, FAMILY, FORM_HISTORY,
                                    FORMER_TYPE, IDENTIFIER, MODIFIED, NOTATION, PERSON,
                                    POSSIBLE_DUPLICATE, SAME_AS, TOMBSTONE, TYPE, UUID, bare,
                                    lexical)

CASES = ROOT / "tests" / "cases"
COPIES = ["http://redpencil.data.gift/id/deltas/producer/persons",
          "http://mu.semte.ch/graphs/landing-zone/op",
          "http://eredienst-mandatarissen-consumer/temp",
          "http://mu.semte.ch/graphs/besluiten-consumed", "http://example.org/ingest-tmp",
          "http://example.org/ldes/working", "http://example.org/ldes/batch",
          "http://example.org/version"]
HISTORY = [(iri("version"), TYPE, FORM_HISTORY, iri("histories"))]
OLD = typed("2024-01-01T10:00:00Z", "dateTime")
GENT, AALST = iri("gent"), iri("aalst")
MANDAAT, LEIDING = role_graph(1, "mandaat"), role_graph(1, "leiding")

each_kind = pytest.mark.parametrize("swept", ["file", "embedded", "virtuoso"], indirect=True)
local_and_remote = pytest.mark.parametrize("site", ["embedded", "virtuoso"], indirect=True)


@pytest.fixture(params=["embedded", "virtuoso", "oxigraph", "mu-auth", "sparql-parser"])
def site(request, serve, proxy, tmp_path):
    """site(quads or file, "TOML text") serves them from each store in turn."""
    def start(source, config=None):
        if request.param == "embedded":
            (tmp_path / "site.nq").write_bytes(quads.as_nquads(source))
            return Deployment(serve("--load", tmp_path / "site.nq", config=config), None)
        store = request.getfixturevalue("oxigraph" if request.param == "oxigraph" else "virtuoso")
        is_direct = request.param in ("virtuoso", "oxigraph")
        front = proxy(store, "transparent" if is_direct else request.param)
        front.load(source)
        return Deployment(serve("--endpoint", front.endpoint, config=config), front)

    return start


def values(store, name, predicate):
    return {(o, g) for s, p, o, g in store if (s, p) == (iri(name), predicate)}


def moved(data, graph):
    return [(s, p, o, graph) for s, p, o, _ in data]


def in_graphs(store, names):
    return {quad for quad in store if bare(quad[3]) in names}


def tombstone(name, graph=AALST):
    return {(iri(name), p, o, graph) for p, o in (
        (TYPE, TOMBSTONE), (FORMER_TYPE, PERSON), (DELETED, OLD), (MODIFIED, OLD))}


def born(name, date, graph):
    node = iri(f"{name}-birth")
    return [(iri(name), BIRTH[0], node, graph), (node, DATE[0], f'"{date}"', graph)]


def without_key(name, graph, **names):
    return [quad for quad in moved(person(name, **names), graph)
            if quad[1] not in (IDENTIFIER, NOTATION)]


def with_copies():
    """Each copy has a stale b0, with enough links to be the master, and a third duplicate."""
    stale = person("b0", family="Proefman") + person("c") + [
        (iri(f"seat{n}"), iri("heldBy"), iri("b0"), "") for n in range(2)]
    return pair() + HISTORY + [quad for name in COPIES for quad in moved(stale, f"<{name}>")]


def readable(run, tmp_path, data):
    (tmp_path / "plan.nq").write_bytes(quads.as_nquads(data))
    return run("merge", "plan.nq", "--dry-run").stdout


def test_copies_are_neither_read_nor_written_whatever_else_is_excluded(swept):
    result = swept(with_copies(), config="[profile]\nexclude_graphs = ['http://example.org/x']")
    result.check()
    assert in_graphs(result.after, COPIES) == in_graphs(result.before, COPIES)
    assert values(result.after, "b0", SAME_AS) == {(iri("a0"), AALST)}
    assert values(result.after, "b0-id", SAME_AS) == {(iri("a0-id"), AALST)}
    assert result.plans[0]["graphs"] == {"written": [bare(AALST)], "left_out": sorted(COPIES)}


@each_kind
def test_copies_are_merged_on_request(swept):
    after = swept(with_copies(), config="[profile]\nexclude_copies = false").after
    assert retired(after) == {"a0", "c"}


def test_copies_count_nowhere_and_are_no_reason_for_more_work(site):
    served = site(with_copies())
    assert ok(served.get("/report")) == {
        "duplicates": 1, "held": 0, "rejected": 0, "persons": 2, "keys": 1}
    assert served.merge(rrn(0))["members"] == [bare(iri("a0")), bare(iri("b0"))]
    merged = served.dump()
    assert not expect(served.before).differences(merged)
    served.post("/delta", json.dumps(delta(in_graphs(merged, COPIES))))
    served.settle()
    assert ok(served.post(f"/reconciliate/{rrn(0)}?dry-run")) == {"state": "nothing-to-do"}
    job = served.sweep()
    assert (job["groups"], job["late_links"], job["persons"], job["keys"]) == (0, 0, 1, 1)
    assert served.finish(served.start_job("/look-alikes"))["persons"] == 1
    assert served.dump() == merged


@local_and_remote
def test_a_merge_is_undone_also_in_graphs_that_have_been_excluded_since(site, serve):
    served = site(with_copies(), "[profile]\nexclude_copies = false")
    job = served.sweep()
    served.server.stop()
    served = Deployment(serve(*served.flags[2:], data=served.server.data), served.proxy)
    served.undo(job)
    assert served.dump() == set(with_copies())


def test_a_dry_run_lists_the_graphs_that_it_writes_to_and_leaves_out(site, run):
    elsewhere = "http://example.org/strangers-tmp"
    served = site(with_copies() + moved(person("x", rrn(5)), f"<{elsewhere}>"))
    job = served.sweep("?dry-run")
    [plan] = plans_of(served.server, job)
    written = {"graph": bare(AALST), "added": len(plan["add"]), "removed": len(plan["remove"])}
    assert job["graphs"]["written"] == [written]
    assert sorted(job["graphs"]["left_out"]) == sorted([*COPIES, elsewhere])
    served.server.stop()
    shown = run("merge", *served.flags, "--dry-run").stdout
    assert f"written to:\n  {AALST}  +" in shown and f"\n  <{elsewhere}>\n" in shown


def test_only_the_token_shows_a_jobs_graphs(serve):
    server = serve("--load", CASES / "two-roles.trig", trust_local=False,
                   env={"RECONCILER_TOKEN": "a-test-token"})
    job = sweep(server, "?dry-run")
    assert job["persons"] == 2 and "graphs" not in job
    shown = server.get(f"/jobs/{job['id']}", headers={"Authorization": "Bearer a-test-token"})
    assert len(shown.json["graphs"]["written"]) == 3


def test_a_dry_run_of_files_lists_them_too(run, tmp_path):
    shown = readable(run, tmp_path, with_copies())
    written, left_out = shown.split("would be written to")[1].split("left out")
    assert AALST in written and all(f"<{name}>" in left_out for name in COPIES)


def test_single_values_stay_single_and_times_become_that_of_the_merge(swept):
    start = datetime.now(timezone.utc) - timedelta(seconds=1)
    after = swept(CASES / "one-value-each.trig").after
    for name in "a", "a-id":
        [(time, _)] = values(after, name, MODIFIED)
        assert start <= datetime.fromisoformat(lexical(time)) <= datetime.now(timezone.utc)
    assert values(after, "a", POSSIBLE_DUPLICATE) == {('"false"', MANDAAT)}


@each_kind
def test_single_values_are_copied_nowhere_and_unknown_ones_are_all_kept(swept):
    def said(predicate, *rows):
        return [(iri(name), predicate, f'"{text}"', graph) for name, text, graph in rows]

    data = (pair() + said(CREATED, ("a0", "2001", GENT), ("b0", "2002", AALST))
            + said(iri("nick"), ("a0", "x", GENT), ("b0", "y", GENT))
            + said(iri("one"), ("a0", "x", GENT), ("b0", "y", GENT)))
    config = "[profile]\nsingle_valued = ['dct:created', 'http://example.org/one']"
    result = swept(data, config=config)
    assert values(result.after, "a0", CREATED) == {('"2001"', GENT), ('"2002"', AALST)}
    assert values(result.after, "a0", iri("nick")) == {('"x"', GENT), ('"y"', GENT)}
    assert values(result.after, "a0", iri("one")) == {('"x"', GENT)}
    assert not values(result.after, "a0", MODIFIED)
    assert {it["field"] for it in result.plans[0]["gathered"]} == {bare(CREATED), bare(iri("nick"))}


def test_the_readable_plan_shows_what_gains_values(run, tmp_path):
    nicks = [(iri(name), iri("nick"), f'"{name}"', GENT) for name in ("a0", "b0", "a0-id", "b0-id")]
    shown = readable(run, tmp_path, pair() + nicks)
    assert '"a0", "b0"   (grows to 2 values)' in shown and shown.count("grows") == 2
    assert f'"a0-id", "b0-id"   (grows to 2 values on {iri("a0-id")})' in shown


def test_old_times_in_any_spelling_are_replaced_once_and_restored(site):
    spellings = ["2024-01-01T10:00:00.000Z", "2024-01-02T10:00:00.120+02:00", "2024-01-03T10:00:00",
                 "2024-01-04T10:00:00.123456Z"]
    times = [(iri(name), MODIFIED, typed(text, "dateTime"), graph) for (name, graph), text
             in zip((("a0", GENT), ("a0-id", GENT), ("b0", AALST), ("b0-id", AALST)), spellings)]
    served = site(pair() + times)
    job = served.sweep()
    merged = served.dump()
    assert not expect(served.before).differences(merged)
    assert len({o for _, p, o, _ in merged if p == MODIFIED}) == 1
    served.sweep()
    assert served.dump() == merged
    served.undo(job)
    assert served.dump() == served.before


@each_kind
def test_the_most_recent_record_is_found_across_time_zones(swept):
    times = [(iri(name), MODIFIED, typed(f"2024-01-01T{time}", "dateTime"), GENT)
             for name, time in (("a", "11:00:00+02:00"), ("b", "10:00:00Z"))]
    after = swept(person("a", family="Proefman") + person("b") + times, "selectMostRecent").after
    assert values(after, "a", FAMILY) == {('"Proefmans"', GENT)}


def test_a_tombstone_stays_on_a_retired_iri_while_its_links_move(site):
    served = site(pair())
    served.sweep()
    merged = served.dump()
    buried = tombstone("b0") | tombstone("b0-id") | {(iri("b0"), UUID, '"b0"', AALST)}
    served.edit(buried)
    assert served.sweep()["late_links"] == 0 and served.dump() == merged | buried

    late = [(iri("seat"), iri("heldBy"), iri("b0"), GENT), (iri("b0"), iri("nick"), '"x"', AALST),
            (iri("scan"), iri("shows"), iri("b0-id"), GENT)]
    served.edit(late)
    served.sweep()
    living = {iri("b0"): iri("a0"), iri("b0-id"): iri("a0-id")}
    assert served.dump() == merged | buried | set(renamed(late, living))


@local_and_remote
def test_late_links_do_not_move_to_a_master_that_has_a_tombstone(site):
    served = site(pair())
    served.sweep()
    served.edit(tombstone("a0") | {(iri("seat"), iri("heldBy"), iri("b0"), GENT)})
    edited = served.dump()
    assert served.sweep()["late_links"] == 0 and served.dump() == edited


def test_a_person_with_a_tombstone_is_no_master_and_keeps_it(swept):
    buried = tombstone("a0", GENT) | tombstone("a1") | tombstone("b1")
    result = swept({*pair(0), *pair(1)} | buried)
    result.check()
    assert retired(result.after) == {"a0"} and result.after >= buried
    assert {p for s, p, _, _ in result.after if s == iri("b0")}.isdisjoint({MODIFIED, DELETED})
    assert [plan["reason"] for plan in result.plans if plan["state"] == "held"] == ["tombstoned"]


@local_and_remote
def test_nobody_can_choose_a_master_that_has_a_tombstone(site):
    served = site({*pair(0), *pair(1)} | tombstone("a0") | tombstone("a1") | tombstone("b1"),
                  "[merge]\nhold_all = true")
    served.sweep()
    for review in served.reviews():
        master = min(review["members"])
        ok(served.post(f"/reviews/{review['id']}/accept", json.dumps({"master": master})), 409)
    assert len(served.reviews()) == 2 and served.dump() == served.before


def test_tombstones_are_written_on_request_and_undone(site):
    served = site(CASES / "one-value-each.trig", "[profile]\ntombstones = true")
    job = served.sweep()
    merged = served.dump()
    [(time, _)] = values(merged, "a", MODIFIED)
    assert {(p, o) for s, p, o, _ in merged if s == iri("b")} == {
        (TYPE, TOMBSTONE), (FORMER_TYPE, PERSON), (DELETED, time), (MODIFIED, time),
        (SAME_AS, iri("a"))}
    assert {s for s, _, o, _ in merged if o == TOMBSTONE} == {iri("b"), iri("b-id")}
    assert served.sweep()["late_links"] == 0 and served.dump() == merged
    served.undo(job)
    assert served.dump() == served.before


def test_an_organisations_graphs_agree_and_the_plan_says_what_stays(swept):
    result = swept(CASES / "two-roles.trig")
    public = "http://mu.semte.ch/graphs/public"
    assert values(result.after, "a", FAMILY) == {
        ('"Proefmans"', MANDAAT), ('"Proefmans"', role_graph(1, "leidinggevenden")),
        ('"Proefman"', f"<{public}>")}
    [family] = [it for it in result.plans[0]["fields"] if it["field"] == bare(FAMILY)]
    assert [(it["value"], it["graph"]) for it in family["kept"]] == [("Proefman", public)]
    assert [it["stays_in"] for it in family["beaten"]] == [[public]] * 2


def test_the_readable_plan_drops_nothing_that_stays(run):
    shown = run("merge", CASES / "two-roles.trig", "--dry-run").stdout
    assert '"Proefmans"   ("Proefman" stays in <http://mu.semte.ch/graphs/public>)\n' in shown


@each_kind
def test_a_role_graph_learns_only_its_own_organisations_values_of_fields_that_it_had(swept):
    other, third = role_graph(10, "mandaat"), role_graph(1, "eredienst")
    after = swept(moved(person("a") + born("a", "1971-04-12", ""), MANDAAT)
                  + moved(person("b"), MANDAAT) + born("b", "1971-00-00", LEIDING)
                  + without_key("b", third) + without_key("b", other, family="Proefman")).after
    assert values(after, "a", BIRTH[0]) == {(iri("a-birth"), g) for g in (MANDAAT, LEIDING)}
    assert values(after, "a-birth", DATE[0]) == {('"1971-04-12"', g) for g in (MANDAAT, LEIDING)}
    assert values(after, "a", FAMILY) == {
        ('"Proefmans"', MANDAAT), ('"Proefmans"', third), ('"Proefman"', other)}
    assert {g for _, p, _, g in after if p == NOTATION} == {MANDAAT}


@each_kind
def test_a_role_graph_loses_no_value_to_a_blank(swept):
    blank = moved(person("a", family=" ") + person("b", family=" "), MANDAAT)
    after = swept(blank + without_key("b", LEIDING)).after
    assert values(after, "a", FAMILY) == {('"Proefmans"', g) for g in (MANDAAT, LEIDING)}


def test_a_tangled_stack_is_swept_once_and_restored(site):
    served = site(make_tangles(range(60), StackTangle), "[profile]\ntombstones = true")
    job = served.sweep()
    merged = served.dump()
    assert job["merged"] > 20
    served.sweep()
    assert served.dump() == merged
    served.undo(job)
    assert served.dump() == served.before


def test_an_enterprise_number_is_no_national_number(swept):
    result = swept(CASES / "enterprise-number.trig")
    assert retired(result.after) == {"b"}
    assert [plan.get("reason") for plan in result.plans] == [None, "unchecked-key"]


def test_a_whole_birth_date_agrees_with_part_of_it_and_beats_it(swept):
    after = swept(person("a", given="Els") + born("a", "1971-00-00", GENT)
                  + person("b") + born("b", "1971-04-12", GENT)).after
    assert values(after, "a", BIRTH[0]) == {(iri("b-birth"), GENT)}


NOTHING_SEEN = {
    "class": (renamed(pair(), {PERSON: iri("Human")}), 0, f"such as {iri('Human')}: set class"),
    "excluded": (moved(pair(), iri("all-tmp")), 0, "see exclude_graphs"),
    "other data": ([(iri("a"), iri("p"), iri("b"), GENT)], 0, "not the right data"),
    "key": (renamed(pair(), {NOTATION: iri("number")}), 2, f"{NOTATION}: set key"),
    "placeholders": (person("a", "onbekend"), 1, "lacks a digit")}


@pytest.mark.parametrize("data, persons, cause", NOTHING_SEEN.values(), ids=NOTHING_SEEN)
def test_seeing_nothing_gives_a_warning_with_its_cause(site, run, tmp_path, data, persons, cause):
    served = site(data)
    for answer in ok(served.get("/report")), served.sweep():
        assert (answer["persons"], answer["keys"]) == (persons, 0) and cause in answer["warning"]
    served.server.stop()
    for shown in run("merge", *served.flags).stdout, readable(run, tmp_path, data):
        assert f"Saw {persons} person" in shown and cause in shown.split("Warning: ")[1]


@pytest.mark.parametrize("site", ["virtuoso", "mu-auth"], indirect=True)
def test_the_time_of_a_merge_survives_beside_the_same_moment_in_other_spellings(site):
    now = datetime.now(timezone.utc)
    moments = [now + timedelta(seconds=second) for second in range(120)]
    texts = [text for moment in moments for text in (
        f"{moment:%FT%T}", f"{moment:%FT%T}.000Z", f"{moment + timedelta(hours=1):%FT%T}+01:00")]
    others = {(iri(f"form{n}"), MODIFIED, typed(text, "dateTime"), MANDAAT)
              for n, text in enumerate(texts)}
    served = site(quads.read(CASES / "one-value-each.trig") | others)
    job = served.sweep()
    assert job["merged"] == len(values(served.dump(), "a", MODIFIED)) == 1
    served.undo(job)
    assert served.dump() == served.before
