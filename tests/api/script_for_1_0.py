"""A script written against release 1.0, with every public name, argument and attribute that it had.

It is never brought up to date. Run it with an empty scratch folder, against a model server and a search
service named in the environment. It is also the plug-in that it loads.
"""

import sys
from dataclasses import asdict, replace
from datetime import date
from pathlib import Path

import researcher
from researcher import (
    Answer,
    Claim,
    Event,
    Evidence,
    Finished,
    IndexSummary,
    ModelUsed,
    Noted,
    Progress,
    Researcher,
    ResearcherError,
    RouteChosen,
    Specialist,
    StepEnded,
    StepStarted,
    Task,
    Token,
    Usage,
    UsageError,
    Verdict,
    Warned,
)

ATTRIBUTES = {
    Answer: (
        "run question resolved_question route route_reason status mode answer sources claims closest "
        "highlights web_queries warnings error usage file"
    ),
    Evidence: (
        "kind text title collection file path url page section score retrieved_at notes role standing "
        "effective clause asked side about via passage_id document_id signals heading origin"
    ),
    Claim: "text sources supported",
    Usage: "seconds model_calls prompt_tokens output_tokens",
    Verdict: "claim supported score sources reason",
    IndexSummary: "collection added changed moved removed unchanged passages skipped seconds",
    Specialist: "name description build examples cues tools tier outside",
    Task: "question as_of within report search call write",
    RouteChosen: "route reason",
    StepStarted: "id parent name detail is_specialist",
    StepEnded: "id seconds ok",
    Token: "text",
    Warned: "message",
    Noted: "message",
    Progress: "task done total",
    ModelUsed: "step model prompt_tokens output_tokens seconds",
    Finished: "answer",
}
KILN = "When is the kiln fired?"
met = set()


def read(*things):
    for thing in things:
        met.add(type(thing))
        for name in ATTRIBUTES[type(thing)].split():
            getattr(thing, name)


def glaze(task):
    read(task)
    task.report.note("Mixing.")
    assert (task.as_of, task.within) == (date(2026, 1, 1), ("*.md",))
    found, called = task.search(question=KILN), task.call(specialist="rag", question=KILN)
    written = task.write(instructions="Be brief.", prompt=task.question)
    assert found and called and written
    return [Evidence(kind="glaze", text="Celadon needs 1280 degrees.", title="Glazes", role="result")]


GLAZE = Specialist(
    name="glaze",
    description="Glazes",
    build=lambda: glaze,
    examples=("Which glaze?",),
    cues="celadon",
    tools=("search", "call", "model"),
    tier="fast",
    outside=False,
)


def main(scratch):
    docs, events, asked = scratch / "studio", [], []
    docs.mkdir()
    (docs / "kiln.md").write_text("# Kiln\n\nThe kiln is fired every Tuesday morning.\n")
    (docs / "clay.md").write_text("# Clay\n\nA bag of clay costs £14.\n")
    (docs / "draft.md").write_text("# Draft\n\nNothing yet.\n")

    def confirm(query, why):
        asked.append((query, why))
        return query

    settings = {"top_k": 6, "plugins": ["__main__:GLAZE", "absent:PLUGIN"]}
    with Researcher(home=scratch / "home", on_event=events.append, confirm=confirm, **settings) as library:
        [summary] = library.index(docs, collection="pots", exclude="draft.md", apart=True, rebuild=False)
        assert (summary.collection, summary.added, summary.skipped) == ("pots", 2, ())
        assert library.index(str(docs), exclude=["draft.md"], rebuild=True)[0].passages == summary.passages
        assert library.index()[0].unchanged == 2 and library.collections() == ["pots"]
        where = {"collections": "pots", "within": ["*.md"], "as_of": "2026-01-01"}

        found = library.search(query="kiln", k=1, collections=["pots"], within="*.md", as_of=date(2026, 1, 1))
        assert type(found) is list and [each.origin for each in found] == ["kiln.md, Kiln"]
        assert asdict(replace(found[0], score=0.5))["score"] == 0.5

        answer = library.ask(
            question=KILN,
            route="rag",
            model="llama3.2",
            quotes=False,
            web="never",
            refresh=False,
            dry_run=False,
            supported_only=True,
            thread="firing",
            deep=False,
            review=False,
            **where,
        )
        assert (answer.status, answer.mode, answer.usage.model_calls) == ("answered", "written", 1), answer
        assert events[-1] == Finished(answer)
        assert "1280" in library.ask("How hot for celadon?", route="rag", **where).answer

        public = "At what temperature does argon boil?"
        assert library.ask(public, route="web", dry_run=True).status == "planned" and not asked
        web = library.ask(public, route="web", web="ask", refresh=True, quotes=True)
        assert web.web_queries == (asked[0][0],) and web.sources[0].url

        paused = library.ask(KILN, route="rag", quotes=True, deep=True, review=True, **where)
        assert paused.status == "paused" and "Tuesday" in library.resume(run=paused.run).answer

        answers = library.each(question=KILN, model=None, quotes=True, **where)
        assert (next(answers).answer, next(answers).file, list(answers)) == ("not stated", "kiln.md", [])

        verdict = library.verify(claim="The kiln is fired every Tuesday.", evidence=None, **where)
        assert verdict.supported and not library.verify("Clay is free.", evidence="Clay costs £14.").supported

        try:
            library.ask(KILN, collections="absent")
            raise AssertionError("an unknown collection was accepted")
        except UsageError as error:
            assert isinstance(error, ResearcherError) and "absent" in str(error)
    library.close()
    assert library.collections() == ["pots"] and library.search("kiln", collections="pots")
    library.close()

    assert all(isinstance(event, Event) for event in events)
    read(summary, *found, answer, *answer.claims, answer.usage, verdict, GLAZE, *events)
    assert met == set(ATTRIBUTES), set(ATTRIBUTES) - met
    print("ran on", researcher.__version__)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
