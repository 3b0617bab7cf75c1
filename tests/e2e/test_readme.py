"""Runs the README's commands and the tutorials, and holds the manual against the program."""
import json
import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest

from tests.tools.program import ROOT, clean_environment, request, wait_until

README = (ROOT / "README.md").read_text()
BLOCKS = [block.replace("\\\n", "").splitlines()
          for block in re.findall(r"```sh\n(.*?)```", README, re.S)]
SCRIPTS, AGAINST_THE_EXAMPLE, AGAINST_THE_STACK, SINGLE_VIEW, ON_FILES = BLOCKS
PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])


def write_script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@pytest.fixture
def checkout(binary, tmp_path):
    """A copy in which the program is built already."""
    for folder in ("scripts", "examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    write_script(tmp_path / "scripts" / "build", "")
    (tmp_path / "build").mkdir()
    (tmp_path / "build" / "reconciler").symlink_to(binary)
    return tmp_path


def type_in(commands, folder, url=None):
    """Returns what each command printed. Like a reader, it lets jobs end before it goes on."""
    def is_idle():
        return all(job["finished"] for job in request("GET", url + "/jobs").json["jobs"])

    env = clean_environment()
    env["PATH"] = f"{folder}:{env['PATH']}"
    outputs = []
    for command in commands:
        if url:
            command = re.sub(r"http://127\.0\.0\.1:8080|localhost:8080", url, command)
        outputs.append(subprocess.check_output(["bash", "-c", command], cwd=folder, env=env,
                                               text=True, timeout=60))
        if url:
            wait_until(is_idle)
    return outputs


@contextmanager
def started(command, folder, announcement):
    """Gives the address that the command prints. It picks a free port."""
    log = folder / "log"
    with log.open("w") as output:
        server = subprocess.Popen(command, cwd=folder, env=clean_environment({"PORT": "0"}),
                                  stdout=output, stderr=output)
    try:
        yield wait_until(lambda: re.search(announcement, log.read_text()))[1]
    finally:
        server.terminate()
        server.wait(30)


def test_the_first_screen(checkout):
    start, test = (line.split()[0] for line in SCRIPTS)
    assert test in (ROOT / ".ci" / "run").read_text()
    with started([checkout / start], checkout, r"The page is at (\S+)/,") as url:
        assert len(request("GET", f"{url}/merges").json["merges"]) == 2
        assert request("GET", f"{url}/masters").json["masters"]
        report, plan, _, job, reviews, undo = map(
            json.loads, type_in(AGAINST_THE_EXAMPLE, checkout, url))
        assert report["duplicates"] == 6
        assert (plan["state"], len(plan["retired"])) == ("planned", 2)
        assert (job["merged"], job["held"]) == (4, 2)
        reasons = {review["reason"] for review in reviews["reviews"]}
        assert reasons == {"strangers", "unchecked-key", "missing-key", "mistyped-key", "doubtful"}
        assert request("GET", f"{url}/jobs/{undo['id']}").json["undone"] == 4


def test_the_audit_of_the_stack(checkout, serve, virtuoso):
    virtuoso.load(ROOT / "examples" / "registry.trig")
    before = virtuoso.dump()
    # With a token set, local callers need it, as callers of a published port do.
    server = serve("--endpoint", virtuoso.endpoint, env={"RECONCILER_TOKEN": "made-up"})
    write_script(checkout / "docker", """case "$*" in
        "compose up --build --wait") ;;
        "compose exec -T reconciler reconciler token") echo made-up ;;
        *) exit 1 ;;
    esac""")
    *_, job, plans = type_in(AGAINST_THE_STACK, checkout, server.url)
    assert json.loads(job)["state"] == "done"
    states = sorted(json.loads(line)["state"] for line in plans.splitlines())
    assert states == ["held"] * 2 + ["planned"] * 4
    assert virtuoso.dump() == before


def test_the_single_view(checkout, serve):
    _, masters = type_in(SINGLE_VIEW, checkout, serve().url)
    assert len(json.loads(masters)["masters"]) == 7


def test_the_commands_on_files(checkout):
    plan, _, unique, golden = type_in(ON_FILES, checkout)
    assert "4 merged, 2 held" in plan
    assert "sameAs" in (checkout / "merged.trig").read_text()
    assert [unique.count(name) for name in (",Koen,", ",Lies,", ",Dirk,")] == [1, 2, 2]
    assert [golden.count(name) for name in (",Koen,", ",Lies,", ",Dirk,", ",Els,")] == [1] * 4


@pytest.mark.parametrize("page", sorted((ROOT / "docs" / "tutorials").glob("*.md")),
                         ids=lambda page: page.stem)
def test_a_tutorial_prints_what_it_shows(checkout, page):
    text = page.read_text()
    steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)",
                       "".join(re.findall(r"```console\n(.*?)```", text, re.S)), re.M)
    assert steps
    commands = [command for command, _ in steps]
    start = re.search(r"```sh\n(.*)\n```", text)
    if not start:
        printed = type_in(commands, checkout)
    else:
        with started(start[1].replace("/tmp/", "").split(), checkout,
                     r"Listening on (\S+)") as url:
            printed = type_in(commands, checkout, url)
    assert printed == [shown for _, shown in steps]


def test_contributing_names_files_that_exist():
    paths = re.findall(r"(?<![\w/])(?:src|include|tests|docs)/[a-z_/.0-9]+(?=[` )\n])",
                       (ROOT / "CONTRIBUTING.md").read_text())
    assert len(paths) > 20
    assert [path for path in paths if not (ROOT / path).exists()] == []


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


@pytest.mark.parametrize("section", ["server", "log", "store", "merge", "journal", "profile",
                                     "profile.guards", "tables", "mail"])
def test_the_manual_has_one_row_for_each_setting(run, tmp_path, section):
    (tmp_path / "wrong.toml").write_text(f"[{section}]\nunheard_of = 1")
    refusal = run("serve", "--port", 0, "--config", "wrong.toml").stderr
    accepted = set(refusal.split("there are: ")[1].strip().split(", ")) - {"guards"}
    manual = "\n".join(page.read_text() for page in PAGES)
    tables = re.findall(r"^\| Setting \|.*\n((?:\|.*\n)+)", manual, re.M)
    first_cells = [row.split("|")[1] for table in tables for row in table.splitlines()]
    documented = re.findall(rf"`{re.escape(section)}\.(\w+)`", " ".join(first_cells))
    assert sorted(documented) == sorted(accepted)


def test_the_example_settings_hold_every_group(serve):
    server = serve("--load", ROOT / "examples" / "registry.trig",
                   "--config", ROOT / "examples" / "reconciler.toml")
    job = server.wait_for_job(server.post("/reconciliate").headers["Location"])
    assert (job["merged"], job["held"]) == (0, 6)


def test_the_manuals_profile_merges_customers(run, tmp_path):
    page = (ROOT / "docs" / "configuration.md").read_text()
    (tmp_path / "customers.toml").write_text(re.search(r"```toml\n(.*?)```", page, re.S)[1])
    (tmp_path / "customers.ttl").write_text("""
        @prefix ex: <https://example.org/ns#> . @prefix schema: <http://schema.org/> .
        ex:a a ex:Customer ; ex:customerNumber "C-17" ; schema:email "a@example.org" .
        ex:b a ex:Customer ; ex:customerNumber "C-17" ; schema:email "b@example.org" .""")
    result = run("merge", "customers.ttl", "--config", "customers.toml")
    assert "1 merged" in result.stderr
    assert "a@example.org" in result.stdout and "b@example.org" in result.stdout
