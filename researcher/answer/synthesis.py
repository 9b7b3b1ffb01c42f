"""From evidence to an answer. Nothing here knows which agent found what."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from researcher.answer.quoting import quoted
from researcher.answer.selection import Selection, select
from researcher.answer.verification import verified
from researcher.answer.writing import chat, write
from researcher.core.errors import ModelError
from researcher.core.events import Reporter
from researcher.core.evidence import Evidence
from researcher.core.results import Draft
from researcher.models.chat import ChatModel
from researcher.models.encoders import Encoders
from researcher.retrieval.locating import located
from researcher.store.collection import Collection
from researcher.store.library import Library

GetModel = Callable[[], ChatModel | None]
_CLOSEST = 3
_NEEDS_A_MODEL = (
    "I looked nothing up for that, and only a chat model could answer it. To search, add `--route rag`."
)
_NOTHING_TO_LOOK_UP = "Glad to help. Ask me about your documents, or about anything on the web."


@dataclass(frozen=True, slots=True)
class Synthesis:
    draft: Draft  # quoted, or not found: what stands unless `written` passes the check
    selection: Selection
    written: str | None = None


def synthesize(
    encoders: Encoders,
    library: Library,
    question: str,
    evidence: Sequence[Evidence],
    get_model: GetModel,
    report: Reporter,
    *,
    in_part: bool = False,
    briefly: bool = False,
) -> Synthesis:
    selection = select(encoders, library, question, evidence, in_part=in_part)
    if not selection.quotes:
        closest = [source for source in evidence if source.role != "remark"][:_CLOSEST]
        return Synthesis(
            Draft(status="not_found", text=" ".join(selection.remarks), closest=tuple(closest)), selection
        )
    if briefly:
        selection.cut_to_the_point()
    written = None
    if not selection.is_final and (model := get_model()):
        try:
            written = write(model, question, selection.quotes, report)
        except ModelError as error:
            report.warn(f"{error} The sources are quoted instead.")
    return Synthesis(quoted(selection), selection, written)


def checked(
    encoders: Encoders,
    collections: Sequence[Collection],
    question: str,
    synthesis: Synthesis,
    report: Reporter,
    *,
    supported_only: bool,
) -> Draft:
    draft, selection = synthesis.draft, synthesis.selection
    if synthesis.written is not None:
        with report.step("verify") as step:
            draft = verified(
                encoders, question, synthesis.written, selection, step, supported_only=supported_only
            )
    sources = (
        located(collections, source, [quote.verbatim for quote in selection.quotes if quote.source == source])
        for source in draft.sources
    )
    return replace(
        draft, sources=tuple(sources), closest=tuple(located(collections, e) for e in draft.closest)
    )


def small_talk(remark: str, get_model: GetModel, report: Reporter) -> Synthesis:
    is_task = len(remark.split()) > 6 or any(character.isdigit() for character in remark)
    draft = Draft(status="answered", text=_NEEDS_A_MODEL if is_task else _NOTHING_TO_LOOK_UP)
    if model := get_model():
        try:
            draft = Draft(status="answered", mode="written", text=chat(model, remark, report))
        except ModelError as error:
            report.warn(str(error))
    return Synthesis(draft, Selection())
