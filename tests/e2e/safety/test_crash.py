"""Sweeps and undos that are cut short at random moments.

SAFETY_ROUNDS sets how many times, and SAFETY_SEED the data and the moments. With `pytest -s` each
test prints where its kills landed.
"""
import os
import random
import time
from collections import Counter

import pytest

from tests.e2e.safety.deployment import ROUNDS, SEED, ok, on_virtuoso
from tests.tools.check_merge import expect
from tests.tools.faults import Faults
from tests.tools.make_persons import make_persons
from tests.tools.program import wait_until
from tests.tools.vocabulary import (BIRTH, DATE, FAMILY, GENDER, GIVEN, IDENTIFIER, NAME, NOTATION,
                                    PERSON, SAME_AS, TYPE, UUID)

SELECTED = {FAMILY, NAME, UUID, IDENTIFIER, NOTATION, *GIVEN, *GENDER, *BIRTH, *DATE}


def registry():
    """By default about 70 groups, which is two batches or more."""
    humans = int(os.environ.get("SAFETY_KILL_PERSONS", 100))
    return set(make_persons(humans, SEED, messy=True, duplicated=0.75, graphs=8))


class Trial:
    """Rounds of a sweep and its undo, each from the same store and with a new journal."""

    def __init__(self, deployment):
        self.site, self.server = deployment, deployment.server
        self.expected = expect(deployment.before)
        self.dice = random.Random(SEED)
        self.landed = Counter()
        start = time.monotonic()
        job = deployment.sweep()
        self.seconds = time.monotonic() - start
        self.check_swept(job)
        self.check_undone(deployment.undo(job))

    def rounds(self, *kinds):
        """Goes on until enough blows of each kind have landed inside a job."""
        while any(self.hits(kind) < ROUNDS for kind in kinds):
            self.server.kill()
            self.site.delete_journal()
            self.server.start()
            yield
        print(dict(sorted(self.landed.items())))

    def hits(self, kind):
        return sum(self.landed[kind, phase] for phase in ("reading", "adding", "removing"))

    def start_and_pause(self, path):
        job = self.site.start_job(path)
        time.sleep(self.dice.uniform(0, self.seconds))
        return job

    def note(self, kind, phase):
        self.landed[kind, phase] += 1
        self.seconds *= 0.8 if phase == "idle" else 1.03  # Follows the machine's speed.

    def kill_during(self, kind, path):
        job = self.start_and_pause(path)
        self.server.kill()
        self.note(kind, self.site.phase())
        return job

    def await_strays(self):
        """An update of the killed service may deadlock with its repeat, and land a second later.

        The next round deletes the journal, which alone could repair that."""
        if self.site.proxy and self.site.proxy.under_way:
            self.landed["update", "outlived"] += 1
            wait_until(lambda: not self.site.proxy.under_way)

    def check_swept(self, job):
        self.await_strays()
        assert not self.expected.differences(self.site.dump())
        assert job["merged"] == self.expected.merged

    def check_undone(self, job):
        self.await_strays()
        assert self.site.dump() == self.site.before
        assert job["undone"] == self.expected.merged


def test_a_killed_sweep_and_a_killed_undo_go_on_after_a_restart(deploy):
    site = deploy(registry())
    trial = Trial(site)
    for _ in trial.rounds("sweep", "undo"):
        sweep = trial.kill_during("sweep", "/reconciliate")
        site.server.start()
        trial.check_swept(site.finish(sweep))
        undo = trial.kill_during("undo", f"/jobs/{sweep}/undo")
        site.server.start()
        trial.check_undone(site.finish(undo))


@on_virtuoso
def test_a_sweep_outlasts_a_killed_store(deploy, virtuoso):
    site = deploy(registry(), config="[merge]\npatience = 300")
    trial = Trial(site)
    for _ in trial.rounds("store"):
        job = site.start_job("/reconciliate")
        # A store that was never reached fails the job, so the first request must get through.
        site.proxy.requests.clear()
        while len(site.proxy.requests) < 2 and ok(site.get(f"/jobs/{job}"))["state"] != "done":
            pass
        time.sleep(trial.dice.uniform(0, trial.seconds))
        virtuoso.kill()
        trial.note("store", site.phase())
        virtuoso.start()
        sweep = site.finish(job)
        trial.check_swept(sweep)
        trial.check_undone(site.undo(sweep))


@on_virtuoso
@pytest.mark.parametrize("flavour", ["transparent", "mu-auth"])
def test_kills_behind_a_faulty_proxy(deploy, flavour):
    site = deploy(registry(), flavour)
    trial = Trial(site)
    faults = Faults(SEED, drop=0.03, delay=0.03, cut=0.03, half_apply=0.1, delay_seconds=0.05)
    site.proxy.faults = faults
    for _ in trial.rounds("sweep"):
        job = trial.kill_during("sweep", "/reconciliate")
        site.server.start()
        sweep = site.finish(job)
        trial.check_swept(sweep)
        trial.check_undone(site.undo(sweep))
    print(dict(faults.injected))
    assert faults.injected


def living(quads):
    """What must hold whichever values were selected, with each person named by all its IRIs."""
    names = {s: frozenset([s]) for s, p, o, _ in quads if (p, o) == (TYPE, PERSON)}
    for retired, p, master, _ in quads:
        if p == SAME_AS and master in names:
            names[master] |= {retired}
    return ({(names.get(s, s), p, names.get(o, o), g) for s, p, o, g in quads
             if p not in SELECTED and p != SAME_AS and (s in names or o in names)}
            | {(names[s], p, g) for s, p, _, g in quads if s in names and p in SELECTED})


def test_without_its_journal_a_killed_sweep_has_lost_no_person_or_link(deploy):
    site = deploy(registry())
    trial = Trial(site)
    for _ in trial.rounds("sweep"):
        trial.kill_during("sweep", "/reconciliate")
        site.delete_journal()
        site.server.start()
        site.sweep()
        after = site.dump()
        assert living(after) == living(trial.expected.quads)
        retired = {s for s, p, _, _ in after if p == SAME_AS}
        assert not [quad for quad in after
                    if quad[2] in retired or (quad[0] in retired and quad[1] != SAME_AS)]
        assert site.sweep()["merged"] == 0

        site.server.kill()
        site.delete_database("store.db")
        if site.proxy:
            site.proxy.clear()
            site.proxy.load(site.before)
