"""POST /delta, as the delta notifier of a semantic.works stack calls it."""
import itertools
import json

import pytest

from tests.tools.check_merge import expect
from tests.tools.faults import Faults
from tests.tools.people import delta, iri, pair, pairs, person, retired, rrn
from tests.tools.program import wait_until
from tests.tools.vocabulary import FAMILY, IDENTIFIER, NOTATION, PERSON, TYPE

JSON = {"Content-Type": "application/json"}


def settle(server):
    wait_until(lambda: server.get("/queue").json["waiting"] == 0)


@pytest.mark.parametrize("genesis", [False, True])
def test_a_delta_merges_its_person_and_no_other(serve, store, genesis):
    store.load(pairs(2))
    server = serve("--endpoint", store.endpoint)
    assert server.post("/delta", json=delta(person("b0", graph="aalst"), genesis)).status == 202
    settle(server)
    assert store.dump() == expect(pair(0)).quads | set(pair(1))


def test_type_link_and_notation_may_arrive_in_any_order(serve, oxigraph):
    server = serve("--endpoint", oxigraph.endpoint)
    for n, order in enumerate(itertools.permutations([TYPE, IDENTIFIER, NOTATION])):
        oxigraph.load(person(f"a{n}", rrn(n)))
        for predicate in order:
            assert len(retired(oxigraph.dump())) == n
            inserts = [quad for quad in person(f"b{n}", rrn(n)) if quad[1] == predicate]
            oxigraph.load(inserts)
            assert server.post("/delta", json=delta(inserts)).status == 202
            settle(server)
    assert len(retired(oxigraph.dump())) == 6


def test_a_delta_that_does_not_concern_us_costs_the_store_nothing(serve, oxigraph, proxy):
    front = proxy(oxigraph)
    server = serve("--endpoint", front.endpoint)
    others = [(iri("a"), FAMILY, '"x"', iri("g")), (iri("a"), TYPE, iri("Mandate"), iri("g")),
              (iri("a"), iri("likes"), PERSON, iri("g"))]
    removal = [{"inserts": [], "deletes": delta(pair())[0]["inserts"]}]
    for body in [], delta([]), delta(others), delta(others, genesis=True), removal:
        assert server.post("/delta", json=body).status == 204
    assert front.requests == []


def test_a_burst_becomes_a_few_batches(serve, oxigraph, proxy):
    oxigraph.load(pairs(100))
    front = proxy(oxigraph, faults=Faults(delay=1, delay_seconds=0.02))
    server = serve("--endpoint", front.endpoint)
    for n in range(100):
        headers = {"mu-call-id": f"call-{n}", "mu-session-id": f"http://example.org/session/{n}"}
        assert server.post("/delta", json=delta(pair(n)), headers=headers).status == 202
    settle(server)
    assert not expect(pairs(100)).differences(oxigraph.dump())
    assert len(front.updates) < 50


@pytest.mark.parametrize("store", ["virtuoso", "oxigraph"], indirect=True)
def test_odd_subjects_stay_text_and_hold_nobody_up(serve, store):
    store.load(pair())
    before = store.dump()
    server = serve("--endpoint", store.endpoint)
    odd = ["urn:a> } } ; DROP ALL #", 'urn:"\n\\', "", "relative", "_:b1", "urn:\0", "urn:%zz",
           "urn:" + "x" * 5000]
    inserts = [(f"<{subject}>", TYPE, PERSON, iri("g")) for subject in odd]
    assert server.post("/delta", json=delta(inserts + pair())).status == 202
    wait_until(lambda: not expect(before).differences(store.dump()), pause=0.1)


def test_a_delta_may_be_64_megabytes(serve, oxigraph):
    oxigraph.load(pair())
    server = serve("--endpoint", oxigraph.endpoint)
    filler = json.dumps(delta([(iri("a"), FAMILY, '"x"', iri("g"))] * 100)[0]) + ","
    body = "[" + filler * (63_900_000 // len(filler)) + json.dumps(delta(pair()))[1:]
    assert server.post("/delta", body, headers=JSON).status == 202
    settle(server)
    assert retired(oxigraph.dump()) == {"b0"}
    assert server.post("/delta", headers=JSON | {"Content-Length": str(70 << 20)}).status == 413


def test_a_malformed_delta_is_named_and_queues_nothing(serve, oxigraph, proxy):
    front = proxy(oxigraph)
    server = serve("--endpoint", front.endpoint)
    good = json.dumps(delta(pair()))
    for body, cause in [
            ("", "resourceFormat"), (good[:-20], "not JSON"), ("[" * 100_000, "not JSON"),
            (b'["\xff"]', "not JSON"), ("{}", "list of change sets"), ("7", "list of change sets"),
            ('{"delta": []}', "delta.inserts"), (good[:-1] + ', {"inserts": 3}]', "[1].inserts"),
            ('[{"inserts": [{"subject": "a"}]}]', "[0].inserts[0].subject.value"),
            ('{"delta": {"inserts": [{"s": "a", "p": 1}]}}', "delta.inserts[0].p")]:
        refused = server.post("/delta", body, headers=JSON)
        assert refused.status == 400 and cause in refused.text, cause
    assert server.post("/delta?dry-run", good, headers=JSON).status == 400
    assert server.get("/queue").json["waiting"] == 0 and front.requests == []
