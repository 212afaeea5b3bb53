"""Are "that worked", "still fails" and "I'm on Windows" told from an asker's other talk?

    python -m benchmarks.follow_ups DATA [--mistakes]

The replies are a random sample of what askers wrote after someone had answered their error, up to 260 characters
long. They are model-labelled.
The phrases were written from the development set. The held-out one was labelled afterwards.
"""

import argparse
from collections import Counter
from pathlib import Path

from benchmarks.data import LABELS, archives, rows
from bot.chat.talking.phrases import prose_of, read_follow_up
from knowledge.errors import read_errors
from knowledge.sources.files.reading import read_paths
from knowledge.sources.model import ReadOptions
from knowledge.threads import Thread

KINDS = ("worked", "failed", "setup")
MOST_TAKEN = 0.02


def heard_as(text: str) -> str:
    """Thanks alone is no follow-up: it neither votes nor gets another fix."""
    said = read_follow_up(prose_of(text, read_errors(text)))
    return said.outcome if said and said.outcome in KINDS else "other"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder with archives/")
    parser.add_argument("--mistakes", action="store_true", help="print the replies that were misread")
    arguments = parser.parse_args()
    sets = {name: rows(LABELS / "follow_ups" / f"{name}.jsonl") for name in ("development", "held-out")}
    communities, files = {row["community"] for labels in sets.values() for row in labels}, archives(arguments.data)
    read = read_paths([files[name] for name in sorted(communities & files.keys())], ReadOptions())
    threads = {thread.key: thread for thread in read if isinstance(thread, Thread)}
    for name, labels in sets.items():
        counts: Counter[tuple[str, str]] = Counter()
        for row in labels:
            if (thread := threads.get(row["thread"])) and (post := thread.post(row["post"])):
                counts[row["says"], heard := heard_as(post.body)] += 1
                if arguments.mistakes and heard != row["says"]:
                    print(f"{row['says']} as {heard}: {' '.join(post.body.split())}")
        totals = {kind: sum(counts[kind, heard] for heard in (*KINDS, "other")) for kind in (*KINDS, "other")}
        if not totals["other"]:
            raise SystemExit(f"{arguments.data} holds none of the labelled threads.")
        taken = totals["other"] - counts["other", "other"]
        confused = sum(counts[kind, heard] for kind in KINDS for heard in KINDS if heard != kind)
        found = ", ".join(f"{kind} {counts[kind, kind]} of {totals[kind]}" for kind in KINDS)
        print(f"{name}: recognised {found}; taken for another kind {confused}")
        print(f"{name}: other talk taken for a follow-up {taken} of {totals['other']} ({taken / totals['other']:.1%})")
    raise SystemExit(taken / totals["other"] >= MOST_TAKEN)


if __name__ == "__main__":
    main()
