"""The JSON that scripts rely on. Fields may be added, never renamed or dropped."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from researcher.core.evidence import Evidence
from researcher.core.results import Answer, Verdict

SCHEMA = 1
Json = dict[str, Any]


def source_json(source: Evidence) -> Json:
    return {
        "kind": source.kind,
        "title": source.title,
        "collection": source.collection,
        "file": source.file,
        "path": source.path,
        "url": source.url,
        "page": source.page,
        "section": source.section,
        "text": source.text,
        "score": round(source.score, 4),
        "retrieved_at": source.retrieved_at,
        "standing": source.standing,
        "effective": source.effective,
        "notes": list(source.notes),
        "spans": [asdict(span) for span in source.spans],
        "boxes": [asdict(box) for box in source.boxes],
    }


def answer_json(answer: Answer, id: object = None) -> Json:
    return {
        "schema": SCHEMA,
        "run": answer.run,
        "id": id,
        "question": answer.question,
        "resolved_question": answer.resolved_question,
        "route": answer.route,
        "route_reason": answer.route_reason,
        "status": answer.status,
        "mode": answer.mode,
        "answer": answer.answer,
        "sources": _numbered(answer.sources),
        "claims": [asdict(claim) for claim in answer.claims],
        "closest": [source_json(source) for source in answer.closest],
        "web_queries": list(answer.web_queries),
        "warnings": list(answer.warnings),
        "error": answer.error,
        "usage": asdict(answer.usage),
    } | ({"file": answer.file} if answer.file else {})


def search_json(
    question: str, results: Sequence[Evidence], id: object = None, error: str | None = None
) -> Json:
    return {
        "schema": SCHEMA,
        "id": id,
        "question": question,
        "status": _status(bool(results), error),
        "results": [source_json(result) for result in results],
        "error": error,
    }


def verdict_json(verdict: Verdict, id: object = None, error: str | None = None) -> Json:
    return {
        "schema": SCHEMA,
        "id": id,
        "claim": verdict.claim,
        "status": _status(verdict.supported, error),
        "supported": verdict.supported,
        "score": round(verdict.score, 4),
        "reason": verdict.reason,
        "sources": _numbered(verdict.sources),
        "error": error,
    }


def _numbered(sources: Sequence[Evidence]) -> list[Json]:
    return [{"n": n, **source_json(source)} for n, source in enumerate(sources, 1)]


def _status(found: bool, error: str | None) -> str:
    return "error" if error else "ok" if found else "not_found"
