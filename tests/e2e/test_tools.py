"""The other tests lean on these tools, so each is shown to work."""
import http.client
from urllib.parse import urlencode

import pytest

from tests.tools import quads
from tests.tools.check_merge import expect
from tests.tools.faults import Faults, at_update
from tests.tools.make_persons import make_persons
from tests.tools.program import ROOT, request
from tests.tools.store import FORM, StoreError

CASES = ROOT / "tests" / "cases"
OLD = ("<urn:old>", "<urn:p>", r'"é \"x\" # ; }\n"@nl', "<urn:g>")
NEW = ("<urn:new>", *OLD[1:])
BLOCK = "{ GRAPH <urn:g> { <urn:a> <urn:p> <urn:b> } }"
MANY = "INSERT DATA { GRAPH <urn:g> { %s } }" % " ".join(
    f"<urn:a> <urn:p> <urn:{n}> ." for n in range(250))


def test_a_store_loads_updates_and_clears(store):
    store.load([OLD])
    assert store.dump() == {OLD}
    old, new = (f"{{ GRAPH <urn:g> {{ <urn:{name}> ?p ?o }} }}" for name in ("old", "new"))
    store.update(f"INSERT {new} WHERE {old} ; DELETE {old} WHERE {old}")
    assert store.dump() == {NEW}
    assert store.select(f"SELECT ?p {new}") == [{"p": {"type": "uri", "value": "urn:p"}}]
    store.clear()
    assert store.dump() == set()


def test_virtuoso_keeps_what_was_written_before_a_kill(virtuoso):
    virtuoso.load([OLD])
    virtuoso.update(f"INSERT DATA {BLOCK}")
    virtuoso.restart()
    assert len(virtuoso.dump()) == 2
    assert request("GET", virtuoso.auth_endpoint).status == 401


@pytest.mark.parametrize("flavour, left, sent", [("mu-auth", 1, 1), ("sparql-parser", 0, 3)])
def test_the_proxies_split_updates_differently(oxigraph, proxy, flavour, left, sent):
    behind = proxy(oxigraph)
    front = proxy(behind, flavour)
    everything = "{ GRAPH ?g { ?s ?p ?o } }"
    front.update(f"INSERT DATA {BLOCK} ; DELETE {everything} WHERE {everything}")
    assert len(oxigraph.dump()) == left
    behind.requests.clear()
    front.update(MANY)
    assert len(behind.updates) == sent


@pytest.mark.parametrize("text", [
    f"INSERT DATA {BLOCK} # why", "INSERT DATA { GRAPH <urn:g> { } }", "CLEAR ALL",
    r'INSERT DATA { GRAPH <urn:g> { <urn:a> <urn:p> "\u00e9" } }',
    "INSERT DATA { GRAPH <urn:g> { _:a <urn:p> <urn:b> } }",
    "DEFINE sql:big-data-const 0 SELECT * { ?s ?p ?o }"])
def test_the_proxies_refuse_what_they_cannot_parse(oxigraph, proxy, text):
    with pytest.raises(StoreError, match="answered 400"):
        proxy(oxigraph, "mu-auth").send("query", text)


def test_the_proxies_need_sudo_and_hide_the_stores_headers(virtuoso, proxy):
    body = urlencode({"query": "SELECT * { ?s ?p ?o } LIMIT 1"})
    headers = {"Content-Type": FORM, "Accept": "application/sparql-results+xml"}
    endpoint = proxy(virtuoso, "sparql-parser").endpoint
    assert request("POST", endpoint, body, headers).status == 403
    hidden = request("POST", endpoint, body, headers | {"mu-auth-sudo": "true"})
    assert hidden.json["results"]["bindings"] and "Server" not in hidden.headers
    passed = request("POST", proxy(virtuoso).endpoint, body, headers)
    assert "<sparql" in passed.text and "Virtuoso" in passed.headers["Server"]


@pytest.mark.parametrize("faults, written", [
    (Faults(drop=1), [0]), (Faults(error=1), [0]), (Faults(refuse="<urn:7>"), [0]),
    (Faults(cut=1), [250]), (Faults(half_apply=1), range(1, 250))])
@pytest.mark.parametrize("flavour", ["transparent", "mu-auth"])
def test_a_fault_fails_the_request(oxigraph, proxy, flavour, faults, written):
    with pytest.raises((StoreError, http.client.HTTPException)):
        proxy(oxigraph, flavour, faults).update(MANY)
    assert len(oxigraph.dump()) in written


def test_hooks_run_around_the_chosen_update(oxigraph, proxy):
    sizes = []
    count = at_update(2, lambda: sizes.append(len(oxigraph.dump())))
    front = proxy(oxigraph, faults=Faults(before=count, after=count))
    front.update(f"INSERT DATA {BLOCK}")
    front.select("SELECT * { ?s ?p ?o }")
    front.update(MANY)
    assert sizes == [1, 251]


def test_the_reference_merge_notices_a_lost_quad():
    before = quads.read(CASES / "held.trig")
    expected = expect(before)
    assert expected.merged == 1
    assert sorted(expected.held.values()) == ["strangers", "unchecked-key"]
    assert not expected.differences(expected.quads)
    assert "1 missing" in expected.differences(sorted(expected.quads)[1:])
    assert "extra" in expected.differences(before)


def test_a_seed_fixes_the_persons():
    first, again, other = (list(make_persons(50, seed, messy=True)) for seed in (1, 1, 2))
    assert first == again != other
