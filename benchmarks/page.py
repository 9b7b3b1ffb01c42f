"""The server and the page: page.py overhead | drawing | large | crowd, with the options below."""

import argparse
import json
import os
import secrets
import shutil
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
from harness import report, resident_megabytes, start, timed
from scale import sentence

LAWS = ("Scotland", "Ireland", "Delaware", "Malta", "Ontario")


@contextmanager
def serving(home: Path):
    os.environ["RESEARCHER_TOKEN"] = token = secrets.token_urlsafe()
    process = start(home, "serve", "--no-browser", "--port", 0, stdout=subprocess.PIPE, text=True)
    link = process.stdout.readline().strip()
    options = {"headers": {"Authorization": f"Bearer {token}"}, "timeout": 600, "trust_env": False}
    try:
        with httpx.Client(base_url=link.partition("/?")[0], **options) as client:
            yield client, link, process.pid
    finally:
        process.kill()


def seconds_for(act) -> float:
    started = time.monotonic()
    act()
    return time.monotonic() - started


def p95(values) -> float:
    return statistics.quantiles(values, n=20, method="inclusive")[-1]


def ask(client: httpx.Client, question: str) -> dict:
    return client.post("/api/v1/ask", json={"question": question, "quotes": True}).raise_for_status().json()


def questions() -> list[str]:
    return [json.loads(line)["question"] for line in ARGS.questions.read_text().splitlines()]


def overhead(home: Path) -> None:
    """What a request takes beyond the answer's own time. That includes saving the run."""
    timed(home, "index", ARGS.docs)
    with serving(home) as (client, _, _):
        added = []
        for question in questions()[:41]:
            started, own = time.monotonic(), ask(client, question)["usage"]["seconds"]
            added.append(1000 * (time.monotonic() - started - own))
    report("added to an answer, ms", median=statistics.median(added[1:]), p95=p95(added[1:]))


def drawing(home: Path) -> None:
    """From a source to its page's picture, the first time that each is asked for."""
    timed(home, "index", ARGS.pdfs, "-c", "pdfs")
    with serving(home) as (client, _, _):
        found = client.post("/page/matches", json={"query": "net sales and debt", "k": 30}).json()

        def draw(source: dict) -> None:
            at = client.post("/page/places", json={"source": source}).json()
            client.get(f"/page/collections/pdfs/documents/{at['id']}/pages/{at['sheet']}").raise_for_status()

        times = [seconds_for(lambda x=x: draw(x["source"])) for x in found]
    report("a cited page, s", first=times[0], median=statistics.median(times), worst=max(times))


def large(home: Path) -> None:
    """10,000 documents, and a table of 1,000 of them, in Chromium."""
    from playwright.sync_api import sync_playwright

    for n in range(10_000):
        (file := home / f"docs/part{n % 10}/{n}.md").parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"# Agreement {n}\n\n{sentence()} It is governed by the law of {LAWS[n % 7 % 5]}.")
    with serving(home) as (client, link, _), sync_playwright() as playwright:

        def meanwhile(name: str) -> None:
            times, started = [], time.monotonic()
            while any(job["state"] == "running" for job in client.get("/page/jobs").json()):
                times += [seconds_for(lambda x=x: client.get(f"/page/{x}")) for x in ("library", "documents")]
                time.sleep(1)
            assert not [job for job in client.get("/page/jobs").json() if job["error"]]
            report(
                f"a list while {name}, s", p95=p95(times), worst=max(times), job=time.monotonic() - started
            )

        client.post("/page/folders", json={"path": str(home / "docs")})
        meanwhile("indexing")
        client.post("/page/reviews", json={"playbook": "contracts", "within": ["part0"]})
        meanwhile("a table runs")
        flags = [
            "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags).new_page()
        page.goto(link)
        page.wait_for_selector(".welcome")

        def shown(act, selector: str) -> float:
            return seconds_for(lambda: (act(), page.wait_for_selector(selector, timeout=120_000)))

        def opened(address: str, selector: str) -> float:
            return shown(lambda: page.goto(str(client.base_url.join(address))), selector)

        report(
            "in the browser, s",
            library=opened("/library/docs", "tbody tr"),
            find_a_file=shown(lambda: page.get_by_label("Find a file").fill("9876"), "text=9876.md"),
            table=opened("/review/1", ".cell"),
            sort=shown(
                page.get_by_role("button", name="Governing law").click, "th:not(:first-child)[aria-sort]"
            ),
            cell=shown(page.locator(".cell.stated").first.click, ".written mark"),
            search=opened("/search?q=audit+fee", ".quotation"),
            connections=opened("/connections/docs", ".graph, .empty"),
            terms=opened("/status/terms", "tbody tr, .empty"),
        )


def crowd(home: Path) -> None:
    timed(home, "index", ARGS.docs)
    asked, until = questions(), time.monotonic() + 60 * ARGS.minutes
    with serving(home) as (client, _, pid), ThreadPoolExecutor(8) as pool:

        def keep_asking(n: int) -> list[bool]:
            failed = []
            while time.monotonic() < until:
                given = {"question": asked[(n + 8 * len(failed)) % len(asked)], "quotes": True}
                failed.append(client.post("/api/v1/ask", json=given).json()["status"] == "error")
            return failed

        clients, memory = [pool.submit(keep_asking, n) for n in range(8)], {}
        for share in (20, 60, 100):
            time.sleep(max(0, until - time.monotonic() - 0.6 * ARGS.minutes * (100 - share)))
            memory[f"mb_at_{share}%"] = resident_megabytes(pid)
        failed = [each for one in clients for each in one.result()]
    report(f"eight clients for {ARGS.minutes:g} minutes", asked=len(failed), errors=sum(failed), **memory)


if __name__ == "__main__":
    MEASURES = {each.__name__: each for each in (overhead, drawing, large, crowd)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="+", choices=MEASURES)
    parser.add_argument("--docs", type=Path, help="a folder, for overhead and crowd")
    parser.add_argument("--questions", type=Path, help='lines of {"question": ...} about it')
    parser.add_argument("--pdfs", type=Path, help="a folder of annual reports, for drawing")
    parser.add_argument("--minutes", type=float, default=10)
    ARGS = parser.parse_args()
    for name in ARGS.measures:
        with tempfile.TemporaryDirectory() as scratch:
            MEASURES[name](Path(scratch))
