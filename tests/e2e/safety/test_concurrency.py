"""Many clients at once, on the same persons."""
import random
from concurrent.futures import ThreadPoolExecutor

from tests.e2e.safety.deployment import ROUNDS, SEED
from tests.e2e.safety.people import (AALST, GENK, MBOX, delta, iri, mandate, number, pairs, person,
                                     persons)
from tests.tools.quads import to_text
from tests.tools.vocabulary import SAME_AS

CLIENTS, GROUPS = 32, 40


def test_overlapping_requests_and_edits_lose_nothing(deploy):
    site = deploy(pairs(GROUPS))
    expected = set()

    def call(client):
        dice = random.Random(f"{SEED} {client}")
        statuses = set()
        for _ in range(5 * ROUNDS):
            group, throw = dice.randrange(GROUPS), dice.random()
            if throw < 0.45:
                reply = site.post("/delta", json=delta(f"b{group}", f"c{group}"))
            elif throw < 0.9:
                reply = site.post(f"/reconciliate/{number(group + 1)}")
            else:
                reply = site.post("/reconciliate" + dice.choice(("", "?dry-run")))
            statuses.add(reply.status)
        return statuses

    def write(quads):
        if site.proxy:
            return site.edit(quads)
        reply = site.post("/data", to_text(quads), headers={"Content-Type": "application/n-quads"})
        assert reply.status in (200, 202)

    def edit(step, dice):
        group = dice.randrange(GROUPS)
        name = f"{dice.choice('ab')}{group}"
        write({(iri(name), MBOX, f'"{step}"', AALST), mandate(f"seat{step}", name)})
        expected.add((step, group))
        if step % 3 == 0:
            write(person(f"c{group}", GENK, number(group + 1)))

    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = [pool.submit(call, client) for client in range(CLIENTS)]
        dice = random.Random(SEED)
        while not all(client.done() for client in clients):
            edit(len(expected), dice)
    assert set().union(*(client.result() for client in clients)) == {202, 204}
    site.settle()
    site.sweep()

    after = site.dump()
    masters = {int(name[1:]): name for name in persons(after)}
    assert len(masters) == len(persons(after)) == GROUPS
    for step, group in expected:
        assert (iri(masters[group]), MBOX, f'"{step}"', AALST) in after
        assert mandate(f"seat{step}", masters[group]) in after
    assert all(mandate(f"{side}{n}-seat", masters[n]) in after for side in "ab" for n in masters)
    same = {(s, o) for s, p, o, _ in after if p == SAME_AS}
    assert not {s for s, _ in same} & {o for _, o in same}
    assert not [job for job in site.get("/jobs?limit=1000").json["jobs"]
                if job["failed"] or job["state"] != "done"]
