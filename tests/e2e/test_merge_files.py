"""`reconciler merge FILE`, and its settings."""
import subprocess

import pytest

from tests.tools import quads
from tests.tools.check_merge import expect
from tests.tools.people import iri, pair, person, renamed, retired, rrn
from tests.tools.program import ROOT
from tests.tools.sweeps import exported, json_lines

CASES = ROOT / "tests" / "cases"
SYNTAXES = {"nq": "nquads", "nt": "ntriples", "trig": "trig", "ttl": "turtle"}


@pytest.fixture
def persons(tmp_path):
    (tmp_path / "persons.nq").write_text(quads.to_text(pair()))
    return tmp_path / "persons.nq"


@pytest.mark.parametrize("source, target", [
    ("nq", "trig"), ("trig", "nq"), ("trig", "trig"), ("ttl", "nt"), ("nt", "ttl"), ("ttl", "ttl")])
def test_each_syntax_is_read_and_written(run, tmp_path, source, target):
    data = quads.read(CASES / "literals.trig")
    if source in ("nt", "ttl"):
        data = {(s, p, o, "") for s, p, o, _ in data}
    (tmp_path / f"in.{source}").write_bytes(subprocess.check_output(
        ["serdi", "-i", "nquads", "-o", SYNTAXES[source], "-"], input=quads.as_nquads(data)))
    result = run("merge", f"in.{source}", "-o", f"out.{target}")
    assert (result.returncode, result.stdout) == (0, "")
    assert result.stderr == "Saw 2 persons and 1 key.\n1 merged, 0 held.\n"
    written = quads.parse((tmp_path / f"out.{target}").read_bytes(), SYNTAXES[target])
    assert written == expect(data).quads


def test_standard_input_and_the_strategy_flag(run):
    case = CASES / "first-found-or-majority.trig"
    result = run("merge", "-", "--syntax", "trig", "--strategy", "selectMajority",
                 input=case.read_text())
    majority, first = (expect(quads.read(case), flag).quads for flag in (True, False))
    assert quads.parse(result.stdout, "trig") == majority != first


def test_files_are_merged_together_but_their_blank_nodes_kept_apart(run, tmp_path):
    for name, key in ("a", rrn(0)), ("b", rrn(0)), ("c", rrn(1)):
        data = renamed(person(name, key), {iri(f"{name}-id"): "_:id"})
        (tmp_path / f"{name}.nq").write_text(quads.to_text(data))
    assert retired(quads.parse(run("merge", "a.nq", "b.nq", "c.nq").stdout)) == {"b"}


def test_a_file_can_replace_itself_and_is_then_stable(run, persons):
    assert run("merge", persons, "-o", persons).returncode == 0
    once = persons.read_text()
    assert quads.parse(once) == expect(pair()).quads
    assert run("merge", persons).stdout == once


def test_a_dry_run_explains_itself_and_writes_nothing(run, tmp_path):
    result = run("merge", CASES / "held.trig", "--dry-run", "-o", "out.trig")
    for part in ("98765432109: merge 2 records", iri("f"), '"Proefmans"', "held (strangers)",
                 "nothing changed: 1 merged, 2 held"):
        assert part in result.stdout
    assert list(tmp_path.iterdir()) == []


def test_the_embedded_store_is_swept_from_the_command_line(run, serve, persons):
    server = serve("--load", persons)
    assert "/reconciliate" in run("merge", "--data", server.data).stderr
    server.stop()
    assert "1 merged" in run("merge", "--data", server.data).stdout
    server.start()
    assert exported(server) == expect(pair()).quads


@pytest.mark.parametrize("arguments, code, message", [
    (["broken.nq", "-o", "out.nq"], 1, "broken.nq line 13"),
    (["missing.nq", "-o", "out.nq"], 1, "missing.nq"),
    (["persons.nq", "-o", "out.ttl"], 2, "named graphs"),
    (["persons.nq", "-o", "nowhere/out.nq"], 1, "nowhere"),
    (["persons.rdf"], 2, "syntax of persons.rdf"),
    (["persons.nq", "--dryrun", "-o", "out.nq"], 2, "--dryrun"),
    (["persons.nq", "--strategy", "best"], 2, "selectMajority"),
    (["persons.nq", "--endpoint", "http://127.0.0.1/"], 2, "--endpoint"),
    (["--endpoint", "127.0.0.1/sparql"], 2, "http://"),
    ([], 2, "--endpoint")])
def test_a_bad_call_is_named_and_changes_nothing(run, persons, tmp_path, arguments, code, message):
    (tmp_path / "broken.nq").write_text(persons.read_text() + '<urn:a> <urn:b> "cut')
    for name in "out.nq", "out.ttl", "persons.rdf":
        (tmp_path / name).write_text("old")
    before = {file: file.read_text() for file in tmp_path.iterdir()}
    result = run("merge", *arguments)
    assert (result.returncode, result.stdout) == (code, "") and message in result.stderr
    assert {file: file.read_text() for file in tmp_path.iterdir()} == before


@pytest.mark.parametrize("config, env, message", [
    ("[profile]\nexclude_graph = []", {}, "line 2: profile.exclude_graph is an unknown setting"),
    ("[merge]\nstrategy = 'majority'", {}, "line 2: merge.strategy must be one of"),
    ("[store]\nendpoint = 'database:8890'", {}, "line 2: store.endpoint must start with http"),
    ("", {"MU_SPARQL_TIMEOUT": "1m"}, "MU_SPARQL_TIMEOUT must be a whole number"),
    ("", {"RECONCILIATION_CRON_PATTERN": "@daily"}, "RECONCILIATION_CRON_PATTERN must be a cron")])
@pytest.mark.parametrize("command", ["merge", "serve"])
def test_a_wrong_setting_is_named(run, tmp_path, command, config, env, message):
    (tmp_path / "settings.toml").write_text(config)
    result = run(command, "--config", "settings.toml", env=env | {"PORT": "0"}, timeout=30)
    assert result.returncode == 2 and message in result.stderr
    assert not (tmp_path / "data").exists()


def test_a_malformed_file_is_not_half_loaded(run, serve, persons, tmp_path):
    persons.write_text(persons.read_text() + "oops")
    result = run("serve", "--port", "0", "--load", persons, timeout=30)
    assert result.returncode == 1 and "persons.nq line 13" in result.stderr
    assert exported(serve(data=tmp_path / "data")) == set()


def test_an_input_is_replaced_only_once_its_beaten_values_are_saved(run, tmp_path):
    original = (ROOT / "examples" / "registry.trig").read_bytes()
    file = tmp_path / "registry.trig"
    file.write_bytes(original)
    planned = json_lines(run("merge", file, "--dry-run", "--json").stdout)
    assert run("merge", file, "-o", file, "--plan", tmp_path / "no" / "plans").returncode == 1
    assert run("merge", file, "-o", file, "--plan", file).returncode == 2
    assert file.read_bytes() == original
    for name in "registry.trig.plan.jsonl", "registry.trig.plan-2.jsonl":
        file.write_bytes(original)
        assert name in run("merge", file, "-o", "./registry.trig").stderr
        saved = json_lines((tmp_path / name).read_text())
        assert [plan["fields"] for plan in saved] == [plan["fields"] for plan in planned]
