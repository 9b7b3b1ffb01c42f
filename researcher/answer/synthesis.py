"""From evidence to an answer: read, decide, write, verify, cite."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from researcher.answer.chains import Further
from researcher.answer.citation_marks import defused
from researcher.answer.cite import quoted
from researcher.answer.figures.choosing import Reckoner
from researcher.answer.find import find
from researcher.answer.finding import Finding
from researcher.answer.proposing import next_question
from researcher.answer.read import Reader
from researcher.answer.verify import verified
from researcher.answer.write import chat, notes_for, write
from researcher.core.errors import ModelError
from researcher.core.events import Reporter
from researcher.core.evidence import Evidence
from researcher.core.results import SURE, Draft, WorkingStep
from researcher.language.lines import Line
from researcher.language.questions import Question
from researcher.models.chat import ChatModel
from researcher.models.encoders import Encoders
from researcher.retrieval.locating import located
from researcher.retrieval.timeline import Timeline
from researcher.tables.calculator import calculated
from researcher.tables.formulas.measures import measures_for

GetModel = Callable[[], ChatModel | None]
_CLOSEST = 3
_NEEDS_A_MODEL = (
    "I looked nothing up for that, and only a chat model could answer it. To search, add `--route rag`."
)
_HAS_NO_VALUE = "has no value that can be shown: it is undefined, or has over forty digits."
_NOTHING_TO_LOOK_UP = "Glad to help. Ask me about your documents, or about anything on the web."


@dataclass(frozen=True, slots=True)
class Synthesis:
    draft: Draft  # quoted, or not found: what stands unless `written` passes the check
    findings: Sequence[Finding] = ()
    written: str | None = None
    notes: list[list[Line]] = field(default_factory=list)  # what the model was given


@dataclass(frozen=True, slots=True)
class Answerer:
    """For one question's collections, day and scope."""

    encoders: Encoders
    timeline: Timeline
    get_model: GetModel
    room: int  # the characters of evidence that a chat model is given
    home: Path | None = None  # the workspace, for its own measures
    as_of: date | None = None

    def reckoner(self, reader: Reader) -> Reckoner:
        return Reckoner(reader, measures_for(self.home), self.get_model, self.as_of)

    def synthesize(
        self,
        question: Question,
        evidence: Sequence[Evidence],
        report: Reporter,
        *,
        search: Callable[[Question], list[Evidence]] | None = None,
        ask_each: Callable[[], list[Evidence]] | None = None,
        in_part: bool = False,
        aside: bool = False,
    ) -> Synthesis:
        """With `aside`, the question is for the web, and the documents add only a sure answer."""
        remarks = [source for source in evidence if source.role == "remark"]
        reader = Reader.of(self.encoders, self.timeline, report) if len(evidence) > len(remarks) else None

        def propose(asked: str, lines: Sequence[Line]) -> str | None:
            model = None if aside else self.get_model()
            return next_question(model, asked, lines, report) if model else None

        further = Further(search, propose) if search else None
        reckoner = self.reckoner(reader) if reader else None
        findings = find(reader, question, evidence, further, reckoner, in_part=in_part) if reader else []
        if ask_each and len(findings) == 1 and findings[0].is_spread and (items := ask_each()):
            return self.synthesize(question, [*evidence, *items], report)
        return self.from_findings(question, reader, findings, evidence, report, aside=aside)

    def from_findings(
        self,
        question: Question,
        reader: Reader | None,
        findings: Sequence[Finding],
        evidence: Sequence[Evidence],
        report: Reporter,
        *,
        aside: bool = False,
    ) -> Synthesis:
        remarks = [source for source in evidence if source.role == "remark"]
        if aside and any(each.is_from_the_web for each in findings):
            findings = [
                each
                for each in findings
                if each.is_from_the_web or (each.confidence or 0) >= SURE or each.is_whole
            ]
        if any(line.source.kind == "table" for each in findings for line in each.lines):
            remarks = [each for each in remarks if not each.coverage]  # a sheet's rows stand in for that list
        said = [each.text for each in remarks]
        if any(finding.lines for finding in findings):
            draft = quoted(self.timeline, findings, [*(x.why_not for x in findings if x.why_not), *said])
        else:
            draft = self._refusal(findings, said)
        draft = replace(draft, coverage=next((each.coverage for each in remarks if each.coverage), None))
        # A model could only spoil a sum or a list.
        if (
            reader
            and findings
            and not any(each.is_list or each.is_computed for each in findings)
            and all(source.role != "result" for source in evidence)
            and (model := self.get_model())
        ):
            try:
                findings = [_with_notes(reader, question, each, evidence) for each in findings]
                notes = notes_for(reader, findings, model, question.text, self.room)
                return Synthesis(draft, findings, write(model, question.text, notes, report), notes)
            except ModelError as error:
                report.warn(f"{error} The sources are quoted instead." if draft.sources else str(error))
        return Synthesis(draft, findings)

    def checked(
        self, question: Question, made: Synthesis, report: Reporter, *, supported_only: bool
    ) -> Draft:
        if made.written is None:
            return made.draft
        with report.step("verify") as step:
            written = verified(
                self.encoders,
                self.timeline,
                question,
                made.written,
                made.notes,
                made.findings,
                step,
                supported_only,
            )
        if not written and made.draft.sources:
            report.warn("the model's answer was not supported by the sources, so they are quoted instead.")
        return replace(written, coverage=made.draft.coverage) if written else made.draft

    def _refusal(self, findings: Sequence[Finding], remarks: Sequence[str]) -> Draft:
        unstated = [each for each in findings if each.unstated_in]
        said = [f"All of {each.unstated_in} was read, and it has no such clause." for each in unstated]
        chances = [each.confidence or 0 for each in unstated if len(unstated) == len(findings)]
        return Draft(
            status="not_found",
            text=" ".join([*said, *(defused(x.why_not) for x in findings if x.why_not), *remarks]),
            confidence=round(min(chances), 3) if chances else None,
            closest=self._closest(findings),
        )

    def _closest(self, findings: Sequence[Finding]) -> tuple[Evidence, ...]:
        readings = sorted((each for x in findings for each in x.skimmed), key=lambda each: -each.promise)
        best: dict[tuple[str | None, str], Line] = {}  # a chain's steps may each have found the same passage
        for line in (
            *(x for each in findings for x in each.nearest),
            *(reading.line for reading in readings),
        ):
            if len(best) < _CLOSEST:
                best.setdefault((line.source.path, line.source.text), line)
        return tuple(located(self.timeline.collections, x.source, [x.text]) for x in best.values())


def _with_notes(reader: Reader, question: Question, found: Finding, evidence: Sequence[Evidence]) -> Finding:
    """Where the kind of clause settled it, a chat model is still given what the search found."""
    if found.skimmed or found.is_whole:
        return found
    own = [source for source in evidence if source.kind == "document" and source.role != "remark"]
    return replace(found, skimmed=reader.skim(question.text, question, own))


def without_sources(remark: str, get_model: GetModel, report: Reporter) -> Synthesis:
    if worked := calculated(remark):
        text = f"{worked.asked} = {worked.result}" if worked.result else f"{worked.asked} {_HAS_NO_VALUE}"
        steps = (WorkingStep(defused(text), ()),)
        return Synthesis(Draft(status="answered", text=defused(text), short=worked.result, working=steps))
    is_task = len(remark.split()) > 6 or any(character.isdigit() for character in remark)
    draft = Draft(status="answered", text=_NEEDS_A_MODEL if is_task else _NOTHING_TO_LOOK_UP)
    if model := get_model():
        try:
            draft = Draft(status="answered", mode="written", text=chat(model, remark, report))
        except ModelError as error:
            report.warn(str(error))
    return Synthesis(draft)
