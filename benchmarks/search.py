"""Search as you type on the whole taxonomy, beside SQLite's FTS5 over the same names.

Every start of every query is one keystroke. FTS5 gets prefix indexes, all words as prefixes,
and its own BM25 order. "Found" counts the full queries whose concept is among the first five.
"""

import argparse
import random
import re
import sqlite3
import time
from pathlib import Path

import numpy as np

from curator_app.ontology import open_ontology

HITS = 20
COMMON = ["sp", "uncultured bacterium", "environmental samples", "influenza a virus", "s a b c"]


def fts5_search(ontology):
    database = sqlite3.connect(":memory:")
    database.execute("create virtual table names using fts5(name, content='', prefix='1 2 3')")
    database.executemany("insert into names(rowid, name) values (?, ?)", enumerate(ontology.names))

    def search(query):
        words = " ".join(f'"{word}"*' for word in re.findall(r"\w+", query)) or '""'
        sql = "select rowid from names where names match ? order by rank limit ?"
        names = database.execute(sql, (words, HITS))
        return [ontology.ids[ontology.name_rows[name]] for (name,) in names]

    return search


def with_typo(name, chance):
    """Swap two different neighbouring letters of the name's longest word."""
    word = max(re.findall(r"[A-Za-z]+", name), key=len)
    at = chance.choice([at for at in range(len(word) - 1) if word[at] != word[at + 1]])
    return name.replace(word, word[:at] + word[at + 1] + word[at] + word[at + 2 :], 1)


def queries(ontology, count):
    """Lists of (query, wanted id), by kind."""
    chance = random.Random(0)
    rows = chance.sample(range(len(ontology)), count)
    names = [(ontology.label_of(row), ontology.ids[row]) for row in rows]
    return {
        "random taxa": names,
        "the same with a typo": [(with_typo(name, chance), wanted) for name, wanted in names],
        "the commonest words": [(query, None) for query in COMMON],
    }


def figures(search, typed):
    milliseconds, found = [], 0
    for query, wanted in typed:
        for end in range(1, len(query) + 1):
            started = time.perf_counter()
            hits = search(query[:end])
            milliseconds.append(1000 * (time.perf_counter() - started))
        found += wanted in hits[:5]
    times = [f"{value:.1f}" for value in np.percentile(milliseconds, [50, 95, 100])]
    return [str(len(milliseconds)), *times, f"{found} of {len(typed)}" if wanted else ""]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--names", type=int, default=40, help="how many random taxa to type")
    options = parser.parse_args()
    ontology = open_ontology(options.data / "taxonomy" / "taxdump.tar.gz")
    ontology.prepare_search()
    engines = {
        "Curator": lambda query: [hit.id for hit in ontology.search(query, HITS)],
        "FTS5": fts5_search(ontology),
    }
    print("| Typed | Engine | Keystrokes | Median ms | 95th ms | Slowest ms | Found |")
    print("|---|---|---|---|---|---|---|")
    for kind, typed in queries(ontology, options.names).items():
        for engine, search in engines.items():
            print("|", " | ".join([kind, engine, *figures(search, typed)]), "|", flush=True)


if __name__ == "__main__":
    main()
