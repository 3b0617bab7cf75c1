"""Prints the best F1 over pairs that plain TF-IDF reaches on a labelled set, tuned with its labels.

The labels choose the text (all columns, or one), words or trigrams, the cosine to cut at, and the
clustering: one to one for two files, else single or average linkage.
"""
import argparse
import csv
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy  # type: ignore[import]
from sklearn.feature_extraction.text import TfidfVectorizer  # type: ignore[import]

NEIGHBOURS, LEAST_COSINE, ROWS_AT_ONCE = 30, 0.1, 1000
TOKENS = [{"analyzer": "word"}, {"analyzer": "char_wb", "ngram_range": (3, 3)}]

Table = list[dict[str, str]]
Link = tuple[float, int, int]
# Whether two clusters join, given the links seen between them and the pairs that they would make.
Linkage = Callable[[int, int], bool]
ONE_TO_ONE: Linkage = lambda links, pairs: pairs == 1
SINGLE: Linkage = lambda links, pairs: True
AVERAGE: Linkage = lambda links, pairs: 2 * links >= pairs


def read(path: Path) -> Table:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def texts(tables: list[Table]) -> Iterator[list[str]]:
    """Whole rows, and each column that all tables have and that is no mere category."""
    rows = [row for table in tables for row in table]
    yield [" ".join(row.values()) for row in rows]
    for column in rows[0]:
        is_varied = len({row[column] for row in tables[0]}) > len(tables[0]) / 20
        if is_varied and all(column in table[0] for table in tables):
            yield [row[column] for row in rows]


def nearest_links(vectors: Any, sources: Any) -> list[Link]:
    """Each row's nearest rows, in another file if there are several. The best come first."""
    found = {}
    count = min(NEIGHBOURS, len(sources) - 1)
    for start in range(0, len(sources), ROWS_AT_ONCE):
        block = (vectors[start:start + ROWS_AT_ONCE] @ vectors.T).toarray()
        for row, cosines in enumerate(block, start):
            cosines[sources == sources[row] if sources.any() else row] = 0
            for other in numpy.argpartition(-cosines, count)[:count]:
                if cosines[other] > LEAST_COSINE:
                    found[min(row, other), max(row, other)] = cosines[other]
    return sorted(((cosine, *pair) for pair, cosine in found.items()), reverse=True)


def best_f1(links: list[Link], labels: list[str], joins: Linkage) -> float:
    """Joins from the best link down, and returns the best F1 on the way."""
    actual = sum(size * (size - 1) // 2 for size in Counter(labels).values())
    cluster = list(range(len(labels)))
    members = {row: [row] for row in cluster}
    seen: defaultdict[int, Counter[int]] = defaultdict(Counter)
    right, claimed, best = 0, 0, 0.0
    for index, (cosine, first, second) in enumerate(links):
        small, large = sorted((cluster[first], cluster[second]), key=lambda it: len(members[it]))
        pairs = len(members[small]) * len(members[large])
        seen[small][large] += 1
        seen[large][small] += 1
        if small != large and joins(seen[small][large], pairs):
            there = Counter(labels[row] for row in members[large])
            right += sum(there[labels[row]] for row in members[small])
            claimed += pairs
            for row in members[small]:
                cluster[row] = large
            members[large] += members.pop(small)
            for other, count in seen.pop(small).items():
                seen[large][other] += count
                seen[other][large] += count
        if index + 1 == len(links) or links[index + 1][0] < cosine - 1e-6:
            best = max(best, 2 * right / (claimed + actual))
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("truth", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()
    truth = {row["id"]: row["cluster"] for row in read(arguments.truth)}
    tables = [read(path) for path in arguments.files]
    labels = [truth[(f"{path.stem}:" if len(tables) > 1 else "") + row.pop("id")]
              for path, table in zip(arguments.files, tables) for row in table]
    sources = numpy.repeat(range(len(tables)), [len(table) for table in tables])
    scores = []
    for text in texts(tables):
        for tokens in TOKENS:
            vectorizer = TfidfVectorizer(sublinear_tf=True, strip_accents="unicode",
                                         dtype=numpy.float32, **tokens)
            links = nearest_links(vectorizer.fit_transform(text), sources)
            scores += [best_f1(links, labels, linkage)
                       for linkage in ([ONE_TO_ONE] if len(tables) == 2 else [SINGLE, AVERAGE])]
    print(max(scores))


if __name__ == "__main__":
    main()
