"""How the program treats a SPARQL endpoint: row caps, headers, credentials and failures."""
import base64
import os
import socket
import threading

import pytest

from tests.tools import virtuoso as account
from tests.tools.certificates import private_tls
from tests.tools.check_merge import expect
from tests.tools.faults import Faults
from tests.tools.make_persons import make_persons
from tests.tools.people import delta, iri, pair, pairs, renamed, retired, rrn, typed
from tests.tools.program import wait_until
from tests.tools.proxy import Proxy
from tests.tools.sweeps import plans_of, sweep
from tests.tools.virtuoso import Virtuoso
from tests.tools.vocabulary import NOTATION

ROW_CAP = int(os.environ.get("MERGE_ROW_CAP", 20))


@pytest.fixture(scope="module")
def capped_virtuoso():
    with Virtuoso(max_rows=ROW_CAP) as store:
        yield store


@pytest.fixture(params=["transparent", "mu-auth"])
def capped(request, capped_virtuoso, proxy):
    """A Virtuoso that cuts results short, with and without the header that says so."""
    capped_virtuoso.clear()
    return proxy(capped_virtuoso, request.param)


@pytest.fixture
def closed_endpoint():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{ours.getsockname()[1]}/sparql"


def test_the_row_cap_hides_no_duplicate(serve, capped):
    capped.load(make_persons(80, messy=True))
    expected = expect(capped.dump())
    server = serve("--endpoint", capped.endpoint)
    assert server.get("/report").json["duplicates"] == expected.duplicates
    assert sweep(server)["merged"] == expected.merged
    assert not expected.differences(capped.dump())


def test_so_many_keys_that_they_are_listed_in_more_bundles(serve):
    unused = [(iri(f"n{n}"), NOTATION, f'"{n}"', iri("archive")) for n in range(100_001)]
    with Virtuoso() as store:  # Its own, so that no other test has to clear all this.
        store.load(pairs(300) + unused)
        assert serve("--endpoint", store.endpoint).get("/report").json["duplicates"] == 300


@pytest.mark.parametrize("links", [ROW_CAP - 12, ROW_CAP - 11, 3 * ROW_CAP])
def test_a_person_may_have_more_links_than_the_row_cap(run, capped, links):
    data = pair() + [(iri(f"{name}/{n}"), iri("heldBy"), iri(name), iri("public"))
                     for name in ("a0", "b0") for n in range(links)]
    values = ['"x"', '"x"@nl', typed("1.5", "double"), '"1.5"', iri("x"), f'"{"long " * 6000}"']
    capped.load(data + [(iri("b0"), iri("p"), value, iri("public")) for value in values])
    expected = expect(capped.dump())
    assert run("merge", "--endpoint", capped.endpoint).returncode == 0
    assert not expected.differences(capped.dump())


def test_the_stacks_headers_are_passed_on(serve, oxigraph, proxy):
    oxigraph.load(pairs(60))
    front = proxy(oxigraph)
    server = serve(env={"MU_SPARQL_ENDPOINT": front.endpoint})
    calls = [(f"/reconciliate/{rrn(0)}", None), ("/delta", delta(pair(1))), ("/reconciliate", None)]
    for number, (path, body) in enumerate(calls):
        headers = {"mu-call-id": f"call-{number}", "mu-session-id": f"urn:session:{number}",
                   "mu-call-id-trail": f'["earlier-{number}",null]'}
        reply = server.post(path, json=body, headers=headers)
        wait_until(lambda: server.get("/queue").json["waiting"] == 0)
        if "Location" in reply.headers:
            server.wait_for_job(reply.headers["Location"])
        assert front.updates
        for request in front.requests:
            assert request.headers["mu-auth-sudo"] == "true"
            assert {name: request.headers[name] for name in headers} == headers
        # Two for queries and two for updates, however many requests there are.
        assert len({request.connection for request in front.requests}) <= 4
        front.requests.clear()


@pytest.mark.parametrize("trail", ["undefined", '{"a": 1}', '["a"', "[[]]"])
def test_a_trail_that_would_fail_in_mu_authorization_is_dropped(serve, virtuoso, proxy, trail):
    virtuoso.load(pair())
    front = proxy(virtuoso, "mu-auth")
    server = serve("--endpoint", front.endpoint)
    assert server.post(f"/reconciliate/{rrn(0)}", headers={"mu-call-id-trail": trail}).status == 204
    assert not any("mu-call-id-trail" in request.headers for request in front.requests)


def test_credentials_do_not_wait_for_a_challenge(run, oxigraph, proxy):
    oxigraph.load(pairs(60))
    front = proxy(oxigraph)
    assert run("merge", "--endpoint", front.endpoint.replace("//", "//an:word@")).returncode == 0
    assert run("merge", "--endpoint", front.endpoint, env={
        "RECONCILER_STORE_USER": "an", "RECONCILER_STORE_PASSWORD": "word"}).returncode == 0
    assert {request.headers["Authorization"] for request in front.requests} == {
        "Basic " + base64.b64encode(b"an:word").decode()}


def test_a_private_authority_is_trusted_only_when_it_is_named(run, oxigraph, proxy, tmp_path):
    oxigraph.load(pair())
    context, authority = private_tls(tmp_path)
    merge = ("merge", "--endpoint", proxy(oxigraph, tls=context).endpoint)
    assert "certificate" in run(*merge).stderr
    assert "file that can be read" in run(*merge, env={"RECONCILER_STORE_CA_FILE": "none"}).stderr
    assert run(*merge, env={"RECONCILER_STORE_CA_FILE": str(authority)}).returncode == 0
    assert retired(oxigraph.dump()) == {"b0"}


def test_digest_credentials(run, virtuoso):
    virtuoso.load(pair())

    def merge(password):
        return run("merge", "--endpoint", virtuoso.auth_endpoint, env={
            "RECONCILER_STORE_USER": account.USER, "RECONCILER_STORE_PASSWORD": password})

    refused = merge("mistyped")
    assert refused.returncode == 1 and "credentials" in refused.stderr
    assert "mistyped" not in refused.stderr
    assert merge(account.PASSWORD).returncode == 0 and retired(virtuoso.dump()) == {"b0"}


class BasicProxy(Proxy):
    """Lets only the registrar in."""

    def handle(self, call):
        secret = base64.b64encode(b"registrar:p@ss word").decode()
        if call.headers["Authorization"] == f"Basic {secret}":
            return super().handle(call)
        call.send_response_only(401)
        call.send_header("WWW-Authenticate", 'Basic realm="store"')
        call.send_header("Content-Length", "0")
        call.end_headers()


def test_basic_credentials(run, oxigraph, tmp_path):
    oxigraph.load(pair())
    (tmp_path / "store.toml").write_text("[store]\nuser = 'registrar'\npassword = 'p@ss word'")
    with BasicProxy(oxigraph) as front:
        refused = run("merge", "--endpoint", front.endpoint.replace("//", "//registrar:hunter@"))
        assert refused.returncode == 1 and "401" in refused.stderr
        assert "hunter" not in refused.stderr
        assert run("merge", "--endpoint", front.endpoint, "--config", "store.toml").returncode == 0
    assert retired(oxigraph.dump()) == {"b0"}


def test_updates_can_have_their_own_endpoint(run, oxigraph, proxy):
    oxigraph.load(pair())
    reads, writes = proxy(oxigraph), proxy(oxigraph)
    env = {"MU_SPARQL_ENDPOINT": reads.endpoint, "MU_SPARQL_UPDATEPOINT": writes.endpoint}
    assert run("merge", env=env).returncode == 0
    assert reads.updates == [] and writes.updates == writes.requests
    assert retired(oxigraph.dump()) == {"b0"}


def test_updates_never_go_to_the_store_that_a_flag_replaced(run, oxigraph, proxy):
    oxigraph.load(pair())
    named, replaced = proxy(oxigraph), proxy(oxigraph)
    env = {"MU_SPARQL_ENDPOINT": replaced.endpoint, "MU_SPARQL_UPDATEPOINT": replaced.endpoint}
    result = run("merge", "--endpoint", named.endpoint, env=env)
    assert result.returncode == 2 and "MU_SPARQL_UPDATEPOINT" in result.stderr
    assert named.requests == replaced.requests == []


def test_a_store_that_hangs_times_out(run, oxigraph, proxy):
    released = threading.Event()
    front = proxy(oxigraph, faults=Faults(before=lambda _: released.wait(60)))
    result = run("merge", "--endpoint", front.endpoint, env={"MU_SPARQL_TIMEOUT": "1"}, timeout=30)
    released.set()
    assert result.returncode == 1 and "Timeout" in result.stderr


def test_retries_are_bounded(run, oxigraph, proxy):
    front = proxy(oxigraph, faults=Faults(error=1))
    result = run("merge", "--endpoint", front.endpoint)
    assert result.returncode == 1 and "HTTP 50" in result.stderr
    assert 2 < len(front.requests) < 8


def test_an_unreachable_store_is_named(run, serve, closed_endpoint, tmp_path):
    result = run("merge", "--endpoint", closed_endpoint)
    assert result.returncode == 1
    assert f"Cannot reach the store at {closed_endpoint}" in result.stderr
    assert not (tmp_path / "data").exists()
    server = serve("--endpoint", closed_endpoint, config="[store]\nattempts = 1")
    assert server.get("/health").status == 200
    for reply in server.get("/report"), server.post(f"/reconciliate/{rrn(0)}"):
        assert reply.status == 503 and "Cannot reach the store" in reply.text
    job = sweep(server)
    assert job["state"] == "failed" and "Cannot reach the store" in job["error"]


def test_a_web_page_is_not_taken_for_an_empty_store(run, serve):
    result = run("merge", "--endpoint", serve().url + "/sparql")
    assert result.returncode == 1 and "HTTP 404" in result.stderr


@pytest.mark.parametrize("store", ["virtuoso", "mu-auth"], indirect=True)
def test_one_refused_group_does_not_stop_the_rest(serve, store, proxy):
    store.load(pairs(12))
    front = proxy(store, faults=Faults(refuse=iri("b5")))
    server = serve("--endpoint", front.endpoint, config="[store]\nattempts = 1")
    job = sweep(server)
    assert (job["state"], job["merged"], job["failed"]) == ("done", 11, 1)
    assert [plan["key"] for plan in plans_of(server, job) if plan["state"] == "failed"] == [rrn(5)]
    assert set(pair(5)) <= store.dump()
    assert server.post(f"/reconciliate/{rrn(5)}").status >= 500
    front.faults = Faults()
    assert sweep(server)["merged"] == 1
    assert not expect(pairs(12)).differences(store.dump())


def test_nor_does_it_in_a_batch_that_is_written_in_portions(run, virtuoso, proxy):
    virtuoso.load(pairs(900))
    front = proxy(virtuoso, faults=Faults(refuse=iri("b400")))
    result = run("merge", "--endpoint", front.endpoint, env={"RECONCILER_STORE_ATTEMPTS": "1"})
    assert "899 merged" in result.stdout and "1 failed" in result.stdout
    others = set(pairs(900)) - set(pair(400))
    assert not expect(others).differences(virtuoso.dump() - set(pair(400)))
    assert set(pair(400)) <= virtuoso.dump()


def test_a_blank_node_that_the_store_cannot_name_fails_only_its_group(run, oxigraph):
    oxigraph.load(renamed(pairs(3), {iri("b1-id"): "_:id"}))
    result = run("merge", "--endpoint", oxigraph.endpoint)
    assert result.returncode == 1 and "blank node" in result.stdout
    assert retired(oxigraph.dump()) == {"b0", "b2"}
