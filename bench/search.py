"""Times searches and reconciliation queries, and checks that they find whom they are about."""
import csv
import json
import random
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlencode

from bench.harness import Row, Trial, peak_mb, require, time_call
from bench.persons import persons
from bench.single_view import HELD_BACK, Client
from bench.sweeps import swept
from tests.tools.program import Server, find_binary, wait_until

SEARCHES, QUERIES = 1000, 4000
BATCH, CLIENTS = 10, 2  # OpenRefine sends ten queries at a time.


class Sought(NamedTuple):
    id: str
    given: str
    family: str
    values: dict[str, str]


def with_typo(name: str, dice: random.Random) -> str:
    at = dice.randrange(1, max(len(name), 2))
    return f"{name[:at]}x{name[at + 1:]}"


def as_typed(someone: Sought, dice: random.Random) -> str:
    """The name whole, with a typo, begun, or only the family's."""
    given, family = someone.given, someone.family
    return dice.choice([f"{given} {family}", f"{given} {with_typo(family, dice)}",
                        f"{family} {given[:3]}", family])


def as_listed(people: Sequence[Sought]) -> list[Sought]:
    """Half as they are, a quarter with a typo, and a quarter strangers, who have no id."""
    dice = random.Random(1)
    return [dice.choice([it, it, it._replace(family=with_typo(it.family, dice)),
                         Sought("", it.given, dice.choice(people).family,
                                dice.choice(people).values)]) for it in people]


def throughput(server: Server, name: str, stored: Sequence[Sought]) -> Iterator[Row]:
    def send(share: Sequence[str]) -> list[bytes]:
        client = Client(server)
        return [client.call(f"/reconcile/{name}", body) for body in share]

    people = as_listed(stored)
    queries = [{"query": f"{it.given} {it.family}",
                "properties": [{"pid": pid, "v": value} for pid, value in it.values.items()]}
               for it in people]
    bodies = [urlencode({"queries": json.dumps(dict(list(enumerate(queries))[at:at + BATCH]))})
              for at in range(0, len(queries), BATCH)]
    send(bodies[:1])  # The persons' model is learned for the first.
    start = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        shares = list(pool.map(send, (bodies[at::CLIENTS] for at in range(CLIENTS))))
    seconds = time.perf_counter() - start
    results = [(people[int(at)].id, answer["result"]) for share in shares for body in share
               for at, answer in json.loads(body).items()]
    listed = sum(any(it["id"] == own for it in found) for own, found in results)
    matches = [it["id"] == own for own, found in results for it in found if it["match"]]
    known = sum(bool(it.id) for it in people)
    require(listed >= 0.95 * known, f"only {listed} of {known} were listed")
    yield Row(f"Reconcile against {name}", len(people) / seconds, target=2000, unit="queries/s",
              at_least=True, peak_mb=peak_mb(server.pid))
    yield Row(f"Reconcile against {name}, matched", sum(matches) / known, unit="")
    yield Row(f"Reconcile against {name}, matched to another",
              matches.count(False) / len(people), unit="")


def searches(server: Server, work: str, path: str, texts: Sequence[str],
             is_hit: Callable[[Any], bool]) -> Iterator[Row]:
    client, paths = Client(server), [f"{path}?{urlencode({'q': it, 'limit': 20})}" for it in texts]
    yield from client.latency(work, ((it, None) for it in paths), 20)
    hits = sum(is_hit(json.loads(client.call(it))) for it in paths[:100])
    require(hits >= 95, f"only {hits} of 100 searches found anybody")


def in_registry(trial: Trial) -> Iterator[Row]:
    """After a sweep, so that there are merges to find too."""
    server, dice = swept(trial, "usual").server, random.Random(trial.seed)
    reading = time_call(lambda: wait_until(
        lambda: b'"state":"ready"' in server.get("/search?q=a").body, 3600, 0.1))
    yield Row("Read the persons for searching", reading.seconds)
    client, people, keys = Client(server), [], persons(trial).keys[:QUERIES]
    for key in keys:
        for it in json.loads(client.call(f"/search?q={key}"))["persons"]:
            values = {name: texts[0] for name, texts in it["values"].items()}
            if {"given_name", "family_name", "birth_date"} <= values.keys():
                people.append(Sought(it["iri"], values["given_name"], values["family_name"],
                                     {"birth_date": values["birth_date"]}))
    texts = [dice.choice([as_typed(it, dice)] * 3 + [it.id, dice.choice(keys)])
             for it in dice.choices(people, k=SEARCHES)]
    yield from searches(server, "Search persons", "/search", texts, lambda it: bool(it["persons"]))
    yield from throughput(server, "persons", dice.choices(people, k=QUERIES))


def in_view(file: Path, folder: Path) -> Iterator[Row]:
    """Asks for stored sources by their name, birth date and city."""
    dice = random.Random(1)
    with file.open(encoding="utf-8", newline="") as lines:
        rows = [(it["id"], it["first_name"], it["last_name"], it["dob"], it["city"])
                for it in csv.DictReader(lines)][:-HELD_BACK]
    with Server(find_binary(), folder / "loaded") as server:
        client = Client(server)
        people = [Sought(json.loads(client.call(f"/sources/{source}"))["master"], given, family,
                         {"dob": born, "city": city})
                  for source, given, family, born, city in
                  dice.choices([it for it in rows if all(it)], k=QUERIES)]
        texts = [as_typed(it, dice) for it in people[:SEARCHES]]
        yield from searches(server, "Search masters", "/masters", texts,
                            lambda it: bool(it["masters"]))
        yield from throughput(server, "masters", people)
