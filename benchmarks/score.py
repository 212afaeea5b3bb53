#!/usr/bin/env python3
"""Score the `seenit` command on real questions. Standard library only.

    python benchmarks/score.py SUITE [--command seenit] [--homes DIR] [--data DIR] [--only COMMUNITY...] [--misses]

Suites: replies, pages, everyday, answers, duplicates, cause, logs, fixes, resolved, chatter, links.
README.md explains the figures. `python -m benchmarks.data_from_homes` makes a folder for --data.
Each archive is imported once into its own folder under --homes: delete that folder after a
change to importing or indexing. The last line printed is the figures, as JSON.
"""

import argparse
import bisect
import gzip
import itertools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
IMPORT_OPTIONS = {"urho3d": ["--base-url", "https://discourse.urho3d.io"]}
DOCS_OPTIONS = ["--base-url", "https://docs.example.org"]
REPLY_FIXES, REPLY_CHARACTERS = 3, 1200
ANSI = re.compile(r"\x1b?\[[0-9;?]*[mKGJHABlh]")


def rows(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8", newline="\n") as lines:
        return [json.loads(line) for line in lines]


def share(hits):
    hits = list(hits)
    return round(sum(hits) / len(hits), 3) if hits else 0.0


def thread_id(url):
    return (url or "").rstrip("/").rsplit("/", 1)[-1]


class Product:
    def __init__(self, options):
        self.command, self.homes, self.data = shlex.split(options.command), options.homes, options.data
        self.only = options.only

    def run(self, home, *arguments):
        environment = os.environ | {"SEENIT_HOME": str(home)}
        done = subprocess.run([*self.command, *map(str, arguments)], env=environment, stdout=subprocess.PIPE)
        if done.returncode:
            sys.exit(f"`seenit {arguments[0]}` exited with {done.returncode}")
        return done.stdout.decode()

    def home(self, site):
        home, marker = self.homes / site, self.homes / f"{site}.imported"
        if not (marker.exists() and home.exists()):
            folder, options = (
                ("pages", DOCS_OPTIONS) if site.endswith("-docs") else ("archives", IMPORT_OPTIONS.get(site, []))
            )
            archive = next(p for root in (self.data, DATA) for p in root.glob(f"{folder}/{site}.*"))
            self.run(home, "import", archive, *options)
            marker.touch()
        return home

    def batch(self, home, verb, cases):
        """Pair each case with the product's result. The product sees no label."""
        with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
            file.writelines(json.dumps({"id": c["id"], "text": c["text"]}) + "\n" for c in cases)
            file.flush()
            printed = self.run(home, verb, "--batch", file.name)
        results = {r["id"]: r for r in map(json.loads, filter(None, printed.split("\n")))}
        return [(case, results[case["id"]]) for case in cases]

    def ask(self, folder):
        paths = [
            path for path in sorted((self.data / folder).glob("*.jsonl")) if path.stem in (self.only or [path.stem])
        ]
        return [pair for path in paths for pair in self.batch(self.home(path.stem), "ask", rows(path))]

    def fix_posts(self, home):
        exported = map(json.loads, filter(None, self.run(home, "export").split("\n")))
        return {thread_id(t["url"]): t["fix"]["post_number"] for t in exported if t.get("fix")}

    def errors(self, cases):
        with tempfile.TemporaryDirectory() as empty:
            return self.batch(empty, "errors", cases)


def ranked_threads(result):
    return [thread_id(match["url"]) for match in result["matches"] if match["kind"] == "thread"]


def shown_fixes(result):
    """The texts that a reply offers, as far as a phone screen holds them."""
    texts = [fix["text"] for fix in result["fixes"]]
    shown, room = [], REPLY_CHARACTERS
    for text in texts[:REPLY_FIXES]:
        shown.append(text[:room])
        room -= len(shown[-1])
    return shown


def plain(text):
    return " ".join(re.sub(r"[\\`*]", "", text).lower().split())


def states(text, keys):
    return any(all(plain(word) + " " * word.endswith(" ") in plain(text) + " " for word in words) for words in keys)


def replies(product, miss):
    helped, first, offered, answered = [], [], [], []
    for case, result in product.ask("remedies"):
        if not case["keys"]:
            continue
        right = [states(text, case["keys"]) for text in shown_fixes(result)]
        helped.append(any(right))
        first.append(right[:1] == [True])
        if right:
            offered.append(any(right))
        if result["verdict"] == "answer":
            answered.append(first[-1])
        if not helped[-1]:
            miss(case["id"], result["verdict"], f"{len(right)} shown; wanted:", case["remedy"])
    return {
        "questions": len(helped), "helped": share(helped), "first": share(first), "offered": len(offered),
        "worth_reading": share(offered), "answered": len(answered), "answer_right": share(answered),
        "helped_unasked": round(sum(answered) / len(helped), 3),
    }  # fmt: skip


def pages(product, miss):
    def letters(text):
        return re.sub(r"[^a-z0-9]", "", text.lower())

    section, page, quoted, offered = [], [], [], []
    for path in sorted(product.data.glob("pages/*.jsonl")):
        for case, result in product.batch(product.home(f"{path.stem}-docs"), "ask", rows(path)):
            named = result["fixes"] + result["matches"] if result["verdict"] != "none" else []
            urls = list(dict.fromkeys(one["url"] or "" for one in named))[:REPLY_FIXES]
            on_page = [url.partition("#")[0].endswith(case["page"]) for url in urls]
            page.append(any(on_page))
            anchors = [letters(url.partition("#")[2]) for url in itertools.compress(urls, on_page)]
            section.append(letters(case["anchor"]) in anchors)
            quoted.append(bool(result["fixes"]) and on_page[0])
            offered += quoted[-1:] * bool(result["fixes"])
            if not section[-1]:
                miss(case["id"], result["verdict"], "wanted", f"{case['page']}#{case['anchor']}")
    return {
        "questions": len(page), "section": share(section), "page": share(page), "quoted": share(quoted),
        "offered": len(offered), "quote_right": share(offered),
    }  # fmt: skip


def everyday(product, miss):
    fixed, wrong = [], []
    with tempfile.TemporaryDirectory() as empty:
        for case, result in product.batch(empty, "ask", rows(product.data / "everyday.jsonl")):
            shown = shown_fixes(result)
            foreign = any(word in text for text in shown for word in case.get("never", ()))
            fixed.append(any(states(text, case["keys"]) for text in shown[:2]) and not foreign)
            wrong.append(result["verdict"] == "answer" and not fixed[-1])
            if not fixed[-1]:
                miss(case["id"], result["verdict"], "for another platform" if foreign else "")
    return {"cases": len(fixed), "fixed": share(fixed), "sure_but_not_fixed": sum(wrong)}


def answers(product, miss):
    hit1, hit3, right, useful, unjudged, quoted = [], [], [], [], [], []
    for case, result in product.ask("questions"):
        solving = {thread: posts for thread, posts in case["same"].items() if posts}
        ranked = ranked_threads(result)
        top = ranked[0] if ranked else None
        if solving:
            hit1.append(top in solving)
            hit3.append(any(thread in solving for thread in ranked[:3]))
            if not hit1[-1]:
                miss(case["id"], "ranked", ranked[:3], "wanted", list(solving))
        if result["verdict"] == "answer" and result["fixes"][0]["kind"] == "thread":
            fix = result["matches"][0]["fix"]
            right.append(top in solving and fix is not None)
            useful.append(top in case["same"] or top in case["related"])
            unjudged.append(top not in case["judged"])
            if right[-1]:
                quoted.append(fix["post_number"] in solving[top])
            else:
                miss(case["id"], "answered with", top, "(unjudged)" if unjudged[-1] else "")
    return {
        "answerable": len(hit1), "hit@1": share(hit1), "hit@3": share(hit3), "answered": len(right),
        "precision": share(right), "coverage": round(sum(right) / len(hit1), 3), "useful": share(useful),
        "right_post": share(quoted), "unjudged": sum(unjudged),
    }  # fmt: skip


def top_lines(pairs, is_right, miss):
    first, any_of_three = [], []
    for case, result in pairs:
        numbers = [error["line"] for error in result["errors"][:3]]
        hits = [is_right(case, number) for number in numbers]
        first.append(hits[:1] == [True])
        any_of_three.append(any(hits))
        if not first[-1]:
            miss(case["id"], "picked lines", numbers)
    return {"cases": len(first), "top1": share(first), "top3": share(any_of_three)}


def cause(product, miss):
    def labelled(case, number):
        lines = case["text"].split("\n")
        return lines[number - 1].strip() in {lines[n - 1].strip() for n in case["cause"]}

    cases = [c for path in sorted(product.data.glob("questions/*.jsonl")) for c in rows(path) if c["cause"]]
    return top_lines(product.errors(cases), labelled, miss)


def logs(product, miss):
    def bare(text):
        return re.sub(r"[^a-z0-9]", "", ANSI.sub("", text).lower())

    def in_chunk(case, number):
        """The line lies in the marked chunk, or is an exact copy of one that does."""
        if "marked" not in case:
            case["lines"] = lines = [bare(line) for line in case["text"].split("\n")]
            chunk, ends = bare(case["chunk"]), list(itertools.accumulate(map(len, lines)))
            start = "".join(lines).rfind(chunk)
            span = slice(bisect.bisect_right(ends, start), bisect.bisect_left(ends, start + len(chunk)) + 1)
            case["marked"] = set(lines[span]) - {""} if start >= 0 else set()
        return case["lines"][number - 1] in case["marked"]

    return top_lines(product.errors(rows(product.data / "logs/logchunks.jsonl.gz")), in_chunk, miss)


def fixes(product, miss):
    with tempfile.TemporaryDirectory() as home:
        product.run(home, "import", product.data / "fixes/threads.jsonl.gz")
        found = product.fix_posts(home)
    accepted = rows(product.data / "fixes/accepted.jsonl")
    for row in accepted:
        if found.get(row["id"]) not in row["posts"]:
            miss(row["id"], "picked post", found.get(row["id"]), "wanted", row["posts"])
    return {
        "threads": len(accepted),
        "found_a_fix": share(row["id"] in found for row in accepted),
        "accepted_post": share(found.get(row["id"]) in row["posts"] for row in accepted),
    }


def resolved(product, miss):
    solved, unsolved = [], []
    for path in sorted(product.data.glob("questions/*.jsonl")):
        found, labels = product.fix_posts(product.home(path.stem)), {}
        for case in rows(path):
            for thread, posts in case["same"].items():
                labels.setdefault(thread, set()).update(posts)
        for thread, posts in labels.items():
            agrees = found.get(thread) in (posts or {None})
            (solved if posts else unsolved).append(agrees)
            if not agrees:
                miss(path.stem, thread, "picked post", found.get(thread), "wanted", sorted(posts))
    return {
        "solved": len(solved),
        "right_post": share(solved),
        "unsolved": len(unsolved),
        "left_alone": share(unsolved),
    }


def chatter(product, miss):
    pairs = product.ask("chatter")
    spoke = [case["id"] for case, result in pairs if result["verdict"] == "answer" and result["errors"]]
    for name in spoke:
        miss(name, "would be answered unprompted")
    return {"messages": len(pairs), "spoke": len(spoke), "saw_an_error": share(bool(r["errors"]) for _, r in pairs)}


def linked(pairs):
    ranks = [[thread in case["linked"] for thread in ranked_threads(result)] for case, result in pairs]
    return {"cases": len(ranks)} | {f"hit@{k}": share(any(r[:k]) for r in ranks) for k in (1, 3, 10)}


def links(product, miss):
    return linked(product.ask("links"))


def duplicates(product, miss):
    return linked(product.ask("duplicates"))


SUITES = {
    suite.__name__: suite
    for suite in (replies, pages, everyday, answers, duplicates, cause, logs, fixes, resolved, chatter, links)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("--command", default="seenit")
    parser.add_argument("--homes", type=Path, default=Path(tempfile.gettempdir()) / "seenit-score")
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--only", nargs="+", metavar="COMMUNITY", help="for the suites that ask an archive")
    parser.add_argument("--misses", action="store_true", help="list the cases that went wrong")
    options = parser.parse_args()
    options.homes.mkdir(parents=True, exist_ok=True)
    print(json.dumps(SUITES[options.suite](Product(options), print if options.misses else lambda *_: None)))
