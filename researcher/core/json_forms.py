"""The JSON that scripts rely on. Fields may be added, never renamed or dropped."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from researcher.core.evidence import Evidence
from researcher.core.results import Answer, IndexSummary, Verdict

if TYPE_CHECKING:
    from researcher.core.runs import Rechecked, StoredRun

SCHEMA = 1
Json = dict[str, Any]
NOT_IN_JSON = {"json": False}  # the metadata of a field that `record_json` leaves out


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
        "read_by": source.read_by,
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
        "short": answer.short,
        "confidence": answer.confidence,
        "working": [asdict(step) for step in answer.working],
        "coverage": answer.coverage and asdict(answer.coverage),
        "sources": _numbered(answer.sources),
        "claims": [asdict(claim) for claim in answer.claims],
        "closest": [source_json(source) for source in answer.closest],
        "web_queries": list(answer.web_queries),
        "warnings": list(answer.warnings),
        "error": answer.error,
        "usage": asdict(answer.usage),
    } | {name: value for name, value in (("file", answer.file), ("column", answer.column)) if value}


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


def index_json(summary: IndexSummary) -> Json:
    return record_json(summary) | {
        "skipped": [{"file": file, "reason": why} for file, why in summary.skipped]
    }


def run_json(run: "StoredRun") -> Json:
    return answer_json(run.answer) | {"at": run.at, "thread": run.options.thread}


def trace_json(run: "StoredRun") -> Json:
    return {"schema": SCHEMA, "run": run.answer.run, "steps": _plain(run.steps)}


def recheck_json(rechecked: "Rechecked") -> Json:
    earlier = rechecked.then.answer
    cited = [
        source_json(s) | {"state": state} for s, state in zip(earlier.sources, rechecked.states, strict=True)
    ]
    return answer_json(rechecked.now) | {
        "earlier_run": earlier.run,
        "earlier_sources": cited,
        "changed": rechecked.changed,
    }


def record_json(result: object) -> Json:
    """Any other result of the service, field for field. The names of its fields are thus promises too."""
    return {"schema": SCHEMA, **_plain(result)}


def _plain(value: object) -> Any:
    if isinstance(value, Evidence):
        return source_json(value)
    if is_dataclass(value):
        return {f.name: _plain(getattr(value, f.name)) for f in fields(value) if f.metadata != NOT_IN_JSON}
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    return str(value) if isinstance(value, Path) else value


def _numbered(sources: Sequence[Evidence]) -> list[Json]:
    return [{"n": n, **source_json(source)} for n, source in enumerate(sources, 1)]


def _status(found: bool, error: str | None) -> str:
    return "error" if error else "ok" if found else "not_found"
