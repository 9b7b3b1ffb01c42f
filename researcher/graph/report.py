"""Join the answers to a plan's questions into one sectioned report."""

from collections.abc import Sequence
from dataclasses import replace

from researcher.answer.citation_marks import BRACKETED_NUMBER, cited, defused
from researcher.core.evidence import Evidence
from researcher.core.results import Answer, Claim, WorkingStep


def report_of(question: str, findings: Sequence[Answer], unanswered: Sequence[str]) -> Answer:
    numbers: dict[tuple[object, ...], tuple[int, Evidence]] = {}
    sections: dict[str, list[str]] = {}
    claims: list[Claim] = []
    working: list[WorkingStep] = []
    for finding in findings:
        new = {
            old: numbers.setdefault((s.path, s.url, s.text), (len(numbers) + 1, s))[0]
            for old, s in enumerate(finding.sources, 1)
        }
        text = BRACKETED_NUMBER.sub(lambda mark, new=new: f"[{new[int(mark[1])]}]", finding.answer)  # type: ignore[misc]
        text = f"{defused(finding.headline)}\n{text}" if finding.is_unsure else text
        topic, _, side = finding.question.rpartition(": ")
        if any(text in body for bodies in sections.values() for body in bodies):
            text = cited("The same words as above.", list(new.values()))
        else:
            claims += [replace(x, sources=tuple(new[n] for n in x.sources)) for x in finding.claims]
            working += [replace(x, sources=tuple(new[n] for n in x.sources)) for x in finding.working]
        sections.setdefault(topic or side, []).append(f"{side}: {text}" if topic else text)
    sections["Unanswered"] = ["\n".join(f"- {defused(text)}" for text in unanswered) or "Nothing."]
    routes = {finding.route for finding in findings}
    return Answer(
        run="",
        question=question,
        route="BOTH" if len(routes) > 1 else next(iter(routes), "RAG"),
        route_reason="deep research: each step was routed on its own",
        status="answered" if findings else "not_found",
        mode="written" if any(finding.mode == "written" for finding in findings) else "quoted",
        answer="\n\n".join(
            f"## {defused(title[:1].upper() + title[1:])}\n" + "\n\n".join(bodies)
            for title, bodies in sections.items()
        ),
        sources=tuple(source for _, source in numbers.values()),
        claims=tuple(claims),
        working=tuple(working),
        confidence=min((each.confidence for each in findings if each.confidence is not None), default=None),
    )
