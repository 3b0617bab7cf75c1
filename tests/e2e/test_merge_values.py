"""Values and names that are easily damaged on their way through a store."""
import itertools

import pytest

from tests.tools.people import iri, pair, pairs, person, renamed, retired, typed
from tests.tools.virtuoso import Virtuoso
from tests.tools.vocabulary import BIRTH, DATE, IDENTIFIER, NAME, NOTATION, PERSON, TYPE

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
AALST = iri("aalst")
ATTACK = r'\" } } ; DROP ALL ; INSERT DATA { GRAPH <urn:g> { <urn:a> <urn:b> \"'

VALUES = {
    "doubles": [typed(text, "double") for text in (
        "0.1", "51.0543422", "3.14159265358979", "1.0E-300", "1234567890.12345")],
    "long doubles": [typed(text, "double") for text in (
        "3.141592653589793", "0.30000000000000004", "1.7976931348623157E308")],
    "floats": [typed("1.5", "float"), typed("3.1415927", "float")],
    "infinities": [typed("INF", "double"), typed("-INF", "double"), typed("INF", "float")],
    "not a number": [typed("NaN", "double")],
    "decimals": [typed("1.50", "decimal"), typed("12345678901234567890.123456789", "decimal")],
    "tiny decimals": [typed("0.00000000000000012345", "decimal")],
    "integers": [typed("007", "integer"), typed("-5", "int"), typed("9223372036854775807", "long")],
    "rare integers": [typed("123456789012345678901234567890", "integer"), typed("3", "short"),
                      typed("4", "nonNegativeInteger")],
    "booleans": [typed("true", "boolean"), typed("false", "boolean"), typed("1", "boolean")],
    "dates": [typed("1971-04-12Z", "date"), typed("1971-04-12", "date"),
              typed("1971-04-13+02:00", "date"), typed("0044-03-15", "date"),
              typed("1971", "gYear"), typed("1971-04", "gYearMonth")],
    "times": [typed("2019-01-03T10:00:00.123456+01:00", "dateTime"),
              typed("2019-01-03T10:00:00", "dateTime"), typed("10:00:00Z", "time"),
              typed("2019-01-03T10:00:00.120Z", "dateTime")],
    "durations": [typed("P1Y2M3DT4H", "duration"), typed("PT1.5S", "dayTimeDuration"),
                  typed("P14M", "yearMonthDuration")],
    "ill-typed": [typed("soon", "date"), typed("1971-02-30", "date"), typed("", "integer"),
                  typed("many", "integer"), typed("yes", "boolean"), typed("", "dateTime")],
    "XML": [f'"<b a=\\"1\\">x &amp; y</b>"^^<{RDF}XMLLiteral>'],
    "markup": [f'"<p>x"^^<{RDF}HTML>', '"]]> &lt; <!-- &#1;"', '"a < b"@en'],
    "other types": ['"x y"^^<http://example.org/type>', typed("http://example.org/é", "anyURI"),
                    typed("aGk=", "base64Binary"), typed("0FB7", "hexBinary"), typed("x", "token")],
    "languages": ['"kleur"@nl-BE', '"colour"@en', '""@fr'],
    "white space": [r'"a\rb"', r'"a\r\nb\n"', r'"\t"', '"  "', '" a "', '""', typed("", "string")],
    "control characters": [r'"a\u0001b\u001Fc\u007Fd"', r'"\b\f\u000B"', r'"\u0085\u2028\uFEFF"'],
    "other scripts": ['"😀 Ünï 中文 عربى"', '"e\u0301"@nl', typed("é😀", "string")],
    "code": [f'"{ATTACK}"', r'"\\u0022 \\ \\n %22 + & # ?o $o"', "\"''' {} {0} %s\""],
    "long text": ['"' + "lorem é " * 2000 + '"'],
    "IRIs": [iri("é/中/😀"), iri("a%20b?x=1&y='2'#z"), "<mailto:a+b@example.org>"],
}
# A proxy turns every value into text, from which Virtuoso cannot make these again.
BEYOND_PROXIES = ["long doubles", "infinities", "not a number", "tiny decimals", "rare integers",
                  "durations", "ill-typed", "XML"]


def with_values(kinds):
    """Each value is moved in one group, copied in another and beaten in a third."""
    data = []
    for n, value in enumerate(value for kind in kinds for value in VALUES[kind]):
        moved, copied, beaten = range(3 * n, 3 * n + 3)
        data += [*pair(moved), (iri(f"b{moved}"), iri(f"p{n}"), value, AALST),
                 *pair(copied), (iri(f"a{copied}"), NAME, value, iri("gent")),
                 *pair(beaten), (iri(f"a{beaten}"), NAME, '"first"', iri("gent")),
                 (iri(f"b{beaten}"), NAME, value, AALST)]
    return data


class TestValues:
    @pytest.fixture
    def virtuoso(self):
        """One for each test, as such a mix of types can damage the indexes of 7.2.5."""
        with Virtuoso() as store:
            yield store

    def test_they_are_moved_copied_and_beaten_unchanged(self, swept):
        swept(with_values(kind for kind in VALUES if kind not in BEYOND_PROXIES)).check()

    @pytest.mark.parametrize("swept", ["file", "embedded", "virtuoso", "oxigraph"], indirect=True)
    def test_those_that_no_client_can_pass_on_are_moved_inside_the_store(self, swept):
        swept(with_values(BEYOND_PROXIES)).check()

    @pytest.mark.parametrize("store", ["mu-auth", "sparql-parser"], indirect=True)
    def test_behind_a_proxy_those_fail_their_group_rather_than_change(self, run, store):
        values = [VALUES[kind][-1] for kind in ("long doubles", "infinities", "durations", "XML")]
        store.load(pairs(5) + [(iri(f"b{n}"), iri(f"p{n}"), value, AALST)
                               for n, value in enumerate(values)])
        originals = {quad for quad in store.dump() if quad[1].startswith(iri("p")[:-1])}
        result = run("merge", "--endpoint", store.endpoint)
        after = store.dump()
        assert result.returncode == 1 and "b4" in retired(after) and len(originals) == 4
        for s, *rest in originals:
            assert {(s, *rest), (s.replace("/b", "/a"), *rest)} & after


def test_a_birth_date_is_copied_whether_or_not_it_has_a_zone(swept):
    data = []
    for n, text in enumerate(["1971-04-12Z", "1971-04-12"]):
        data += pair(n) + [(iri(f"a{n}"), BIRTH[0], iri(f"birth{n}"), iri("gent")),
                           (iri(f"birth{n}"), DATE[0], typed(text, "date"), iri("gent"))]
    after = swept(data).after
    assert sorted(o[1:11] for _, p, o, _ in after if p == DATE[0]) == ["1971-04-12"] * 4


def with_odd_iris(endings):
    """A group for each ending on a master, a loser, an identifier and a graph."""
    data = []
    roles = itertools.product(["a{}", "b{}", "b{}-id", "aalst"], endings)
    for n, (role, ending) in enumerate(roles):
        data += renamed(pair(n), {iri(role.format(n)): iri(role.format(n) + ending)})
    return data


def test_iris_stay_as_they_are(swept):
    swept(with_odd_iris(["é中😀", "a%20b+c&d='e'#f"])).check()


@pytest.mark.parametrize("swept", ["file", "embedded", "virtuoso"], indirect=True)
def test_so_do_invalid_iris_where_a_store_holds_them(swept):
    swept(with_odd_iris([r"a\u0022b\u0022"])).check()


def test_an_iri_with_a_space_is_followed(run, virtuoso):
    virtuoso.load(pair() + [(iri(f"list{n}"), iri("has"), iri("a0"), AALST) for n in range(2)])
    virtuoso.update(f'INSERT {{ GRAPH {AALST} {{ ?s {iri("heldBy")} {iri("b0")} }} }} '
                    'WHERE { BIND(IRI("urn:a b> c") AS ?s) }')
    assert run("merge", "--endpoint", virtuoso.endpoint).returncode == 0
    [link] = virtuoso.select(f'SELECT * {{ ?s {iri("heldBy")} ?o }}')
    assert (link["s"]["value"], link["o"]["value"]) == ("urn:a b> c", "http://example.org/a0")


def test_keys_stay_text(swept):
    keys = ["é-12-中😀", f"1{ATTACK}", r"12%20=3+4&5\\"]
    data = [quad for n, key in enumerate(keys)
            for quad in person(f"a{n}", key) + person(f"b{n}", key) + person(f"c{n}", key + "6")]
    assert retired(swept(data, config="[profile]\nkey_check = 'none'").after) == {"b0", "b1", "b2"}


@pytest.mark.parametrize("swept", ["file", "embedded", "virtuoso", "mu-auth"], indirect=True)
@pytest.mark.parametrize("blank", [["a0"], ["a0", "b0"], ["a0-id", "b0-id"], ["b0-id"]], ids=str)
def test_blank_nodes_merge_and_get_no_same_as(swept, blank):
    data = pair() + [(iri("b0"), iri("address"), "_:home", AALST),
                     ("_:home", iri("street"), '"Proefstraat"', AALST),
                     ("_:mandate", iri("heldBy"), iri("a0"), AALST)]
    after = swept(renamed(data, {iri(name): f"_:x{name}" for name in blank})).after

    def column(predicate, position):
        return {quad[position] for quad in after if quad[1] == predicate}

    [master] = {s for s, p, o, _ in after if (p, o) == (TYPE, PERSON)}
    assert master.startswith("<") or blank == ["a0", "b0"]
    assert column(iri("address"), 0) == column(iri("heldBy"), 2) == {master}
    assert column(iri("address"), 2) == column(iri("street"), 0)
    assert len(column(IDENTIFIER, 2)) == 1 and column(IDENTIFIER, 2) == column(NOTATION, 0)
    assert not any(name.startswith("_") for name in retired(after))


@pytest.mark.parametrize("swept", ["file", "embedded", "oxigraph"], indirect=True)
def test_the_default_graph_is_a_graph_like_any_other(swept):
    result = swept(renamed(pair(), {AALST: ""}))
    result.check()
    assert retired(result.after) == {"b0"}
