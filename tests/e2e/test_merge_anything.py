"""Other classes and keys, named merges and inspections, from the command line."""
import gzip
import shlex

import pytest

from tests.tools import quads
from tests.tools.people import BASE, iri, pairs, person, renamed, retired
from tests.tools.program import ROOT
from tests.tools.sweeps import exported, json_lines, plans_of
from tests.tools.vocabulary import BIRTH, PERSON, SAME_AS, bare

CASES = ROOT / "tests" / "cases" / "beyond-persons"
LEFT = CASES / "left-by-earlier-merges.trig"
PROFILES = "".join((ROOT / "examples" / f"{name}.toml").read_text()
                   for name in ("schema-org", "lblod-organisations", "foaf"))


class Place:
    """The same data and commands, in a file or a store."""

    def __init__(self, way, request, run, serve, folder, source):
        self.way, self.run, self.serve = way, run, serve
        self.file, self.data = folder / "data.nq", folder / "data"
        self.file.write_bytes(quads.as_nquads(source))
        (folder / "profiles.toml").write_text(PROFILES)
        self.flags = ["--config", folder / "profiles.toml", "--data", self.data]
        if way == "file":
            self.flags.append(self.file)
        elif way == "embedded":
            serve("--load", self.file, data=self.data).stop()
        else:
            self.store = request.getfixturevalue(way)
            self.store.load(self.file)
            self.flags += ["--endpoint", self.store.endpoint]

    def command(self, name, *arguments, code=0):
        output = ["-o", self.file] if (self.way, name) == ("file", "merge") else []
        result = self.run(name, *arguments, *self.flags, *output)
        assert result.returncode == code, result.stdout + result.stderr
        return result

    def dump(self):
        if self.way != "embedded":
            return quads.read(self.file) if self.way == "file" else self.store.dump()
        server = self.serve(data=self.data)
        found = exported(server)
        server.stop()
        return found


@pytest.fixture(params=["file", "embedded", "virtuoso", "oxigraph"])
def place(request, run, serve, tmp_path):
    return lambda source: Place(request.param, request, run, serve, tmp_path, source)


in_a_file = pytest.mark.parametrize("place", ["file"], indirect=True)


def successors(data):
    return {s[len(BASE) + 1:-1]: o[len(BASE) + 1:-1] for s, p, o, _ in data if p == SAME_AS}


def test_other_keys(place):
    data = place(CASES / "other-keys.trig")
    before = data.dump()
    data.command("merge")
    after = data.dump()
    assert successors(after) == {"b": "a", "f": "e", "o2": "o1", "i2": "i1", "s2": "s1"}
    assert sum("lokaleIdentificator" in p for _, p, _, _ in after) == 1
    if data.way != "file":
        for job in 2, 3:
            data.command("undo", "--job", job)
        assert data.dump() == before


def test_the_examples_give_each_graph_with_the_key_its_whole_path(place):
    data = place(ROOT / "examples" / "other-classes.trig")
    before = data.dump()
    data.command("merge", "--profile", "organisations")
    assert {(s, o, g) for s, p, o, g in data.dump() if "lokaleIdentificator" in p} == {
        (iri("zone-1-number"), '"0123.456.749"', iri(graph)) for graph in ("register", "imported")}
    if data.way != "file":
        data.command("undo", "--job", 1)
        assert data.dump() == before
    data.command("merge", *(["--retake"] if data.way != "file" else []))
    assert retired(data.dump()) == {"zone-2", "zone-2-number", "lies-2", "mies-2"}


def test_what_earlier_merges_left_is_found_and_repaired_on_request(place):
    data = place(LEFT)
    before = data.dump()
    findings = json_lines(data.command("inspect", "--json").stdout)
    assert [(it["reason"], it["members"]) for it in findings] == [
        ("retired-link", [BASE + "a", BASE + "old"]), ("several-values", [BASE + "a"]),
        ("twins", [BASE + "m1", BASE + "m2"])]
    data.command("merge")
    assert data.dump() == before
    for line in data.command("inspect").stdout.splitlines():
        if "Repair with: " in line:
            data.command(*shlex.split(line.partition(": ")[2]))
    after = data.dump()
    assert not data.command("inspect").stdout
    assert {s for s, _, o, _ in after if o == iri("a")} == {iri("m0"), iri("m1"), iri("old")}
    assert [o for _, p, o, _ in after if p in BIRTH] == [iri("birth1")]
    if data.way != "file":
        for job in 7, 6, 5:
            data.command("undo", "--job", job)
        assert data.dump() == before


def test_an_inspection_is_a_job_whose_findings_can_be_posted(serve, tmp_path):
    file = tmp_path / "data.nq"
    file.write_bytes(quads.as_nquads(quads.read(LEFT) | set(person("typo", "71041212367"))))
    server = serve("--load", file)
    job = server.wait_for_job(server.post("/inspections").headers["Location"])
    *repairable, invalid = plans_of(server, job)
    assert (job["findings"], invalid["reason"], invalid["repair"]) == (4, "invalid-key", None)
    for finding in repairable:
        assert server.post("/merges", json=finding["repair"]).json["state"] == "done"
    assert server.wait_for_job(server.post("/inspections").headers["Location"])["findings"] == 1


@in_a_file
def test_only_a_link_with_one_living_successor_is_repaired(place, tmp_path):
    same = [("chain", "step"), ("step", "a0"), ("fork", "a0"), ("fork", "a1"), ("ring", "back"),
            ("back", "ring"), ("end", "elsewhere")]
    data = place(pairs(2) + [(iri(a), SAME_AS, iri(b), iri("gent")) for a, b in same] + [
        (iri("deed"), iri("names"), iri(it), iri("gent"))
        for it in ("chain", "fork", "ring", "end")])
    (tmp_path / "list").write_text(data.command("inspect", "--repairs", "retired-link").stdout)
    data.command("merge", "--same-list", "list")
    assert {o for s, _, o, _ in data.dump() if s == iri("deed")} == set(
        map(iri, ["a0", "fork", "ring", "end"]))
    refused = data.command("merge", "--same", f"{BASE}a0,{BASE}fork", code=1)
    assert "several-successors" in refused.stderr


def test_a_stranger_needs_confirming(place):
    data = place(person("a") + person("jan", given="Jan", family="Anders"))
    named = ["--same", f"{BASE}jan,{BASE}a"]
    refused = data.command("merge", *named, code=1)
    assert "strangers" in refused.stdout + refused.stderr and not retired(data.dump())
    data.command("merge", *named, "--confirm")
    assert retired(data.dump()) == {"a"}


LIST = f"master,other\n{BASE}b0,{BASE}a0\n{BASE}b1,{BASE}a1\n"


@in_a_file
@pytest.mark.parametrize("saved", [
    LIST.encode(), LIST.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
    LIST.replace(",", "\t").encode("utf-16"), gzip.compress(LIST.encode(), mtime=0),
    f'# Checked.\n\n<{BASE}b0> <{BASE}a0>\r"{BASE}b1","{BASE}a1",\r{BASE}b0,{BASE}a0'.encode(),
    f'sep=;\nChecked: 2025\n\nno;duplicate IRI;Keep;why\n1;{BASE}a0;{BASE}b0;"same, surely"\n'
    f"2;{BASE}a1;{BASE}b1;\n".encode(),
    f"| a | b |\n|:--|--|\n| {BASE}b0 | {BASE}a0 |\n| {BASE}b1 | {BASE}a1 |".encode(),
    f"(<{BASE}b0> <{BASE}a0>)\n  ( <{BASE}b1>  <{BASE}a1> )".encode()],
    ids=["plain", "excel", "utf-16", "gzip", "by hand", "with remarks", "markdown", "values"])
def test_a_list_may_be_saved_in_any_way(place, tmp_path, saved):
    data = place(pairs(3))
    (tmp_path / "list").write_bytes(saved)
    data.command("merge", "--same-list", "list")
    assert retired(data.dump()) == {"a0", "a1"}


@in_a_file
@pytest.mark.parametrize("text, problem", [
    (LIST + f"{BASE}b2,{BASE}a0", f"line 4: {iri('a0')} is retired here, but line 2 merges it"),
    (LIST + f"{BASE}a0,{BASE}a2", f"line 4: {iri('a0')} is kept here"),
    (LIST + f"{BASE}a2", "line 4: it needs a master and another"),
    (LIST + "a2,b2", 'line 4: "a2" is no whole IRI'),
    (LIST + f"{BASE}a2,{BASE}typo", f"mentions {iri('typo')}"),
    (LIST.replace("master,other", "old,new"), "line 1: name the one column that is kept"),
    (LIST + f",{BASE}a2,{BASE}b2", "line 4: it has no master"),
    (LIST.replace("other", "other\na2,b2"), 'line 2: "a2" is no whole IRI'),
    (LIST + f"{BASE}a2,{bare(PERSON)}", "that compares with the master"),
    (LIST + f"{BASE}a2,{BASE}a2-id", "that compares with the master"),
    (LIST + f"{BASE}a2-id,{BASE}b1-id", "differ in: notation"),
    ("", "names no merge")])
def test_a_list_with_a_fault_changes_nothing(place, tmp_path, text, problem):
    data = place(pairs(3))
    (tmp_path / "list").write_text(text)
    assert problem in data.command("merge", "--same-list", "list", code=1).stderr
    assert not retired(data.dump())


def test_without_a_scheme_keys_are_compared_as_written(swept):
    data = [quad for name, key in zip("abcd", ["1-23", "12-3", "abc", "abc"])
            for quad in person(name, key)]
    assert retired(swept(data, config="[profile]\nkey_check = 'none'").after) == {"d"}


def test_a_default_graph_that_fills_later_is_seen_by_the_next_job(serve, oxigraph):
    oxigraph.load(person("a"))
    server = serve("--endpoint", oxigraph.endpoint)
    assert server.get("/report").json["duplicates"] == 0
    oxigraph.load(renamed(person("b"), {iri("gent"): ""}))
    assert server.wait_for_job(server.post("/reconciliate").headers["Location"])["merged"] == 1


@pytest.mark.parametrize("swept", ["oxigraph"], indirect=True)
def test_a_default_graph_merges_with_named_ones(swept):
    result = swept(renamed(pairs(2), {iri("aalst"): ""}))
    result.check()
    assert retired(result.after) == {"b0", "b1"}
