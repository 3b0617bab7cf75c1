"""The Reconciliation Service API, called as OpenRefine calls it."""
import csv
import io
import json
import random
from urllib.parse import quote, urlencode

import pytest

from tests.e2e.safety.people import GENK, GENT, KEY, number, pair, person, url
from tests.tools import quads
from tests.tools.make_customers import write_customers
from tests.tools.make_persons import new_human
from tests.tools.program import ROOT, request, wait_until

CUSTOMERS = (ROOT / "examples" / "customers.csv").read_text()
ZOE = number(401)
PERSONS = (pair()
           | person("jan1", GENT, number(201), "Jan", "Van den Broeck", "1971-04-12")
           | person("jan2", GENK, "64090320149", "Jan", "Van den Broeck", "1964-09-03")
           | person("zoe", GENT, ZOE, "Zoë", "<b>Verzinsel</b>", "1971-04-12"))
ELSEWHERE = {"Origin": "http://127.0.0.1:3333"}


class Service:
    def __init__(self, server, name):
        self.server, self.path = server, f"/reconcile/{name}"

    def post(self, field, value):
        return self.server.post(self.path, urlencode({field: json.dumps(value)}))

    def batch(self, queries):
        reply = self.post("queries", {f"q{n}": query for n, query in enumerate(queries)})
        assert reply.status == 200, reply.text
        return [reply.json[f"q{n}"]["result"] for n in range(len(queries))]

    def ask(self, text, **values):
        return self.batch([query_of(text, values)])[0]

    def match(self, text, **values):
        """The id that OpenRefine would match by itself."""
        matches = [it["id"] for it in self.ask(text, **values) if it["match"]]
        assert len(matches) <= 1
        return matches[0] if matches else None

    def values(self, entity, *names):
        reply = self.post("extend", {"ids": [entity], "properties": [{"id": it} for it in names]})
        assert [it["id"] for it in reply.json["meta"]] == list(names), reply.text
        return [[it["str"] for it in reply.json["rows"][entity][name]] for name in names]

    def get(self, below, **parameters):
        return self.server.get(f"{self.path}{below}?{urlencode(parameters)}")

    def suggested(self, kind, prefix):
        return [it["name"] for it in self.get(f"/suggest/{kind}", prefix=prefix).json["result"]]


def query_of(text, values):
    return {"query": text, "properties": [{"pid": pid, "v": v} for pid, v in values.items()]}


@pytest.fixture
def persons(serve, tmp_path):
    def start(**options):
        (tmp_path / "persons.nq").write_text(quads.to_text(PERSONS))
        return Service(serve("--load", tmp_path / "persons.nq", **options), "persons")
    return start


@pytest.fixture
def masters(serve):
    def start(table=CUSTOMERS, **options):
        server = serve(**options)
        assert server.post("/sources", table).status == 200
        return Service(server, "masters")
    return start


def test_a_master_is_matched_with_a_feature_for_each_field(masters):
    service = masters()
    robert = service.server.get("/sources/shop-102").json["master"]
    [best, *_] = service.ask("Bob Okonjo", dob="30/11/1971", city="Northmere")
    assert (best["id"], best["name"], best["match"]) == (robert, "Robert Okonjo", True)
    weights = {it["id"]: it["value"] for it in best["features"]}
    assert best["score"] > 90 and weights["dob"] > 0 and weights["phone"] == 0
    for text, values in [("Okonjo, Robert", {"birth_date": "1971-11-30"}),
                         ("Okonjo Robert", {"DOB": ["1950-01-01", "1971-11-30"]}),
                         ("Okonjo", {"first_name": "Robert", "dob": "1971-11-30"}),
                         ("Robert Okonjo", {"first_name": {"id": "Q1", "name": "Robert"},
                                            "phone": 5553409921})]:
        assert service.match(text, **values) == robert, text
    assert service.match("Robert Okonjo", dob="1942-02-03") is None
    assert service.match("", dob="1971-11-30") is None
    assert service.ask("Xqzt Wvbnm") == [] == service.ask(" ")
    assert service.ask(robert)[0]["id"] == robert
    assert service.values(robert, "city", "last_name") == [["Northmere"], ["Okonjo"]]
    assert service.values("999999", "city") == [[]]
    assert "Robert Okonjo" in service.suggested("entity", "robert o")
    assert service.suggested("entity", "robert x") == []
    assert service.suggested("property", "birth") == ["dob"]


def test_a_retired_master_gives_its_survivor(masters):
    service = masters()
    kept, gone = (service.server.get(f"/sources/{it}").json["master"]
                  for it in ("shop-101", "shop-102"))
    assert service.server.post(f"/masters/{kept}/merge", json={"master": gone}).status == 200
    assert service.ask(gone)[0]["id"] == kept
    assert service.values(gone, "city") == service.values(kept, "city") != [[]]


def test_matches_are_those_that_storing_would_make(masters, tmp_path):
    write_customers(tmp_path / "customers.csv", 3000, 5)
    header, *lines = (tmp_path / "customers.csv").read_text().splitlines(keepends=True)
    random.Random(1).shuffle(lines)
    service = masters("".join([header, *lines[300:]]))
    records = [{name: value for name, value in row.items() if name != "id"}
               for row in csv.DictReader(io.StringIO("".join([header, *lines[:300]])))]
    stored = matched = 0
    for record, results in zip(records, service.batch([query_of("", it) for it in records])):
        judged = service.server.post("/lookup", json=record).json["masters"]
        joined = {it["_id"] for it in judged if it["judgement"] == "match"}
        matches = {it["id"] for it in results if it["match"]}
        assert matches <= joined, record
        stored += len(joined) == 1
        matched += len(matches)
    assert matched >= 0.95 * stored > 30


def test_a_namesake_a_birth_date_or_another_number_prevents_a_match(persons):
    service = persons()
    assert {it["id"] for it in service.ask("Jan Van den Broeck")} == {url("jan1"), url("jan2")}
    assert service.match("Jan Van den Broeck") is None
    assert service.match("Van den Broeck Jan", birth_date="1964-09-03") == url("jan2")
    assert service.match("Jan Van den Broeck", birth_date="1990-01-20") is None
    assert service.match("Jan Van den Broeck", key="64.09.03-201.49") == url("jan2")
    assert service.match("Jan Van den Broeck", key="64090320149", birth_date="1990-01-20") is None
    assert service.match("Jan Van den Broeck", key=number(203), birth_date="1971-04-12") is None
    assert service.ask("64090320149")[0]["id"] == url("jan2")


def test_a_register_without_duplicates_still_gives_matches(serve, tmp_path):
    dice, taken = random.Random(1), set()
    humans = [new_human(dice, taken) for _ in range(5000)]
    register = set().union(*(person(f"h{n}", GENT, it.number, it.given, it.family, it.born)
                             for n, it in enumerate(humans[100:], 100)))
    (tmp_path / "register.nq").write_text(quads.to_text(register))
    results = Service(serve("--load", tmp_path / "register.nq"), "persons").batch(
        [query_of(f"{it.given} {it.family}", {"birth_date": it.born}) for it in humans[:200]])
    matches = [[it["id"] for it in found if it["match"]] for found in results]
    assert matches == [[]] * 100 + [[url(f"h{n}")] for n in range(100, 200)]
    assert results[100][0]["score"] > 99


def test_persons_follow_a_merge_and_retired_iris_resolve(persons):
    service = persons()
    assert service.match("Lies Proefmans", birth_date="1971-04-12") is None
    assert service.server.post(f"/reconciliate/{KEY}").status == 204
    assert service.match("Lies Proefmans", birth_date="1971-04-12") == url("a")
    assert service.match(url("b")) == url("a")
    assert service.values(url("b"), "birth_date") == [["1971-04-12"]]
    assert "Lies Proefmans" in service.get("/preview", id=url("b")).text
    assert service.get("/preview", id=url("nobody")).status == 404


def test_each_profile_has_its_own_persons(serve):
    examples = ROOT / "examples"
    config = "".join((examples / f"{it}.toml").read_text()
                     for it in ("lblod-organisations", "schema-org", "foaf"))
    server = serve("--load", examples / "other-classes.trig", config=config)
    zone = Service(server, "persons?profile=organisations")
    assert {it["id"] for it in zone.ask("Hulpverleningzone Proefland")} == {
        url("zone-1"), url("zone-2")}
    assert server.post("/reconciliate/0123456749?profile=organisations").status == 204
    assert zone.match("Hulpverleningszone Proefland", key="BE 0123.456.749") == url("zone-1")
    assert zone.values(url("zone-2"), "key") == [["0123456749"]]
    assert "profile=organisations" in server.get(zone.path).json["preview"]["url"]
    assert Service(server, "persons").ask("Hulpverleningszone Proefland") == []
    assert len(Service(server, "persons?profile=foaf").ask("Mies Drie")) == 2
    for text in ("drie", "MIES@example.org"):
        wait_until(lambda: len(server.get(f"/search?profile=foaf&q={text}").json["persons"]) == 2)


def test_a_preview_escapes_its_text(persons):
    page = persons().get("/preview", id=url("zoe"))
    assert "Zoë &#60;b&#62;Verzinsel" in page.text and "<b>" not in page.text
    assert page.headers["Content-Security-Policy"].startswith("default-src 'none'")


@pytest.mark.parametrize("is_allowed", [False, True])
def test_national_numbers_are_given_out_only_by_a_setting(persons, masters, is_allowed):
    config = "[reconcile]\nnational_numbers = true" if is_allowed else ""
    table = f"id,name,born,passport,remark\n1,Zoë Verzinsel,1971-04-12,EH482913,{ZOE}\n"
    roles = "\n[match.roles]\npassport = 'identifier'\nremark = 'text'"
    for service, entity, field, secret in [
            (persons(config=config), url("zoe"), "key", ZOE),
            (both := masters(table, config=config + roles), "1", "passport", "EH482913"),
            (both, "1", "remark", ZOE)]:
        assert service.values(entity, field) == [[secret] if is_allowed else []]
        assert (secret in service.get("/preview", id=entity).text) == is_allowed
        others = [service.ask("Zoë Verzinsel"), service.get("/suggest/entity", prefix="zoe").json]
        assert entity in str(others[0]) and entity in str(others[1])
        assert is_allowed or secret not in str(others)


def test_a_national_number_among_other_words_is_withheld(masters):
    dotted = f"{ZOE[:2]}.{ZOE[2:4]}.{ZOE[4:6]}-{ZOE[6:9]}.{ZOE[9:]}"
    secret = [f"RRN {ZOE} seen", f"BE{ZOE}", f"box 12 {dotted} 2019", f"{ZOE} {ZOE}"]
    harmless = [f"order 1{ZOE}", f"{ZOE}1", f"{ZOE[:6]} and {ZOE[6:]}"]
    columns = [f"remark{at}" for at in range(len(secret + harmless))]
    table = f"id,name,{','.join(columns)}\n1,Zoë Verzinsel,{','.join(secret + harmless)}\n"
    service = masters(table, config="[match.roles]\n" + "".join(f"{it}='text'\n" for it in columns))
    assert [text for it in columns for text in service.values("1", it)[0]] == harmless
    shown = service.get("/preview", id="1").text + str(service.ask("Zoë Verzinsel"))
    assert harmless[0] in shown and not any(it in shown for it in secret)


def test_a_token_in_the_url_serves_every_link_and_reaches_no_log(persons, run):
    server = persons(trust_local=False, env={"RECONCILER_LOG_LEVEL": "debug"}).server
    token = run("token", "add", "ada", "--role", "viewer", "--data", server.data).stdout.strip()
    manifest = server.get(f"/reconcile/persons?token={token}", headers=ELSEWHERE).json
    links = [manifest["preview"]["url"].replace("{{id}}", quote(url("a"), safe=""))]
    for part in (*manifest["suggest"].values(), manifest["extend"]["propose_properties"]):
        links.append(part["service_url"] + part["service_path"] + "?prefix=fam&spell=always")
    replies = [request("GET", link, headers=ELSEWHERE) for link in links]
    for reply in replies:
        assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (200, "*")
    assert replies[0].headers["Content-Security-Policy"].endswith("frame-ancestors *")
    assert [it["id"] for it in replies[2].json["result"]] == ["family_name"]
    assert "key" not in [it["id"] for it in replies[3].json["properties"]]

    assert server.get(f"/reconcile/persons?token={token}x").status == 401
    assert server.get(f"/reconcile/persons?token={token}&token=%").status == 400
    assert server.get(f"/reconcile/nothing?token={token}").status == 404
    assert server.get(f"/search?q=Lies&token={token}").status == 401
    by_header = server.get("/reconcile/persons", headers={"Authorization": f"Bearer {token}"})
    assert token not in by_header.text + server.get("/metrics").text + server.log
    assert "GET /reconcile/persons answered 200" in server.log


def test_another_site_gets_nothing_from_a_trusted_address(persons):
    server = persons().server
    assert server.get("/reconcile/persons").status == 200
    refused = server.get("/reconcile/persons/suggest/entity?prefix=Lies", headers=ELSEWHERE)
    assert (refused.status, refused.headers["Access-Control-Allow-Origin"]) == (401, "*")
    assert server.request("OPTIONS", "/reconcile/persons", headers=ELSEWHERE).status == 204
    other = server.get("/search?q=Lies", headers=ELSEWHERE)
    assert other.status == 403 and "Access-Control-Allow-Origin" not in other.headers


def test_bad_requests_are_told_their_cause(masters, serve):
    service = masters()
    for field, value, status, cause in [
            ("queries", {f"q{n}": {"query": "a"} for n in range(1001)}, 413, "1001 queries"),
            ("queries", [], 400, "must be an object"),
            ("queries", {"q7": {}}, 400, "In query 'q7'"),
            ("queries", {"q": {"query": "a", "limit": 0}}, 400, "limit"),
            ("queries", {"q": {"query": "a" * 5000}}, 413, "4096 bytes"),
            ("queries", {"q": query_of("a", {"shoe": 1})}, 400, "no property 'shoe'"),
            ("queries", {"q": query_of("a", {"city": [[]]})}, 400, "city must be"),
            ("queries", {"q": {"properties": [3]}}, 400, "pid and v"),
            ("extend", {"ids": [1], "properties": []}, 400, "extend must be"),
            ("extend", {"ids": ["1"] * 1001, "properties": []}, 413, "1001 ids"),
            ("other", {}, 400, "queries or extend")]:
        reply = service.post(field, value)
        assert reply.status == status and cause in reply.text, reply.text
    assert "In queries" in service.get("", queries="{").text
    empty = serve()
    for name in ("masters", "persons"):
        assert Service(empty, name).ask("Ada Proef", birth_date="1971-04-12") == []
