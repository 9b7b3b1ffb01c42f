"""Carry a removal out. Each step can be taken again, so one that was cut short is simply begun again."""

from pathlib import Path

from researcher.core.call import Call
from researcher.core.errors import DamagedStore, Forbidden, StoreError, Unreachable, UsageError
from researcher.core.events import Reporter
from researcher.ingest import removal
from researcher.resources import Resources
from researcher.service.purging import Removal
from researcher.service.purging.journal import Journal, Plan
from researcher.service.saved_answers import saved_answers_citing
from researcher.store.notebook import PAGE_DATA
from researcher.store.traces import Traces
from researcher.store.uploads import Uploads


def purge(resources: Resources, target: str, collection: str, call: Call) -> Removal:
    from researcher.service.purging.planning import asked_of, plan_removal

    if not target and not collection:
        raise UsageError("name a path or a collection to remove. `research list` shows them.")
    journal = Journal(resources.settings.home)
    with resources.library().arranging(call.report):
        if unfinished := journal.unfinished():
            done = _finished(resources, journal, unfinished, call.report)
            if unfinished.asked == asked_of(target, collection, call):
                return done
        journal.begin(plan := plan_removal(resources.library(), resources.history, target, collection, call))
        return _carried_out(resources, journal, plan, call.report)


def finish_removal(resources: Resources, report: Reporter) -> None:
    """Before indexing, or it would later take away what has been indexed again on purpose."""
    if (journal := Journal(resources.settings.home)).path.exists():
        with resources.library().arranging(report):
            try:
                if unfinished := journal.unfinished():
                    _finished(resources, journal, unfinished, report)
            except StoreError as error:
                report.warn(f"the last `research remove` is still unfinished: {error}")


def _finished(resources: Resources, journal: Journal, plan: Plan, report: Reporter) -> Removal:
    report.note("Finishing the last `research remove`, which was cut short.")
    return _carried_out(resources, journal, plan, report)


def _carried_out(resources: Resources, journal: Journal, plan: Plan, report: Reporter) -> Removal:
    """The history goes last, so it is still whole if a collection can't be deleted."""
    library, whole, runs = resources.library(), dict.fromkeys(plan.whole), 0
    if shared := [x.name for x in library.own() if x.is_shared and x.name in (*whole, *plan.places)]:
        report.warn(
            f"what goes from {shared[0]} goes for the whole team, but may stay in the server's log and "
            "backups, and in colleagues' own answers and notes."
        )
    for name in whole:
        try:
            library.delete(name, report)
        except (Unreachable, Forbidden):
            journal.end()  # or it would stand in the way of every other removal
            raise
    for name in (plan.places.keys() - whole) & set(library.names()):
        try:
            removal.purge(resources.encoders, library.open(name), list(map(Path, plan.places[name])), report)
        except DamagedStore as error:
            journal.end()  # or it would stand in the way of removing that collection
            raise DamagedStore(f"{error} Then run `research remove` again.") from error
        except Forbidden:
            journal.end()
            raise
        for kept in library.kept_damaged(name):
            kept.unlink()
            report.warn(f"{kept} was deleted too, since it may have held what was removed.")
    # What came from another collection's copy of a document stays for as long as that does.
    held = {document.path for each in resources.library().own() for document in each.documents.values()}
    traces = Traces(plan.paths - held, plan.names, plan.ids, plan.paths & held)
    notes, corrections = _purged_from_the_page(resources, plan, traces, report)
    try:
        runs = resources.history.purge(traces)
    except DamagedStore as error:
        report.warn(f"past runs may still hold what was removed, since {error}")
    journal.end()
    saved = saved_answers_citing(resources.settings.home, [file for _, file in plan.names])
    return Removal(tuple(whole), tuple(plan.documents), runs, tuple(saved), notes, corrections)


def _purged_from_the_page(
    resources: Resources, plan: Plan, traces: Traces, report: Reporter
) -> tuple[int, int]:
    if not (resources.settings.home / PAGE_DATA).exists():
        return 0, 0
    Uploads(resources.settings.home).purge(plan.paths, plan.whole, spared=traces.spared)
    try:
        return resources.notebook.purge(traces, plan.whole)
    except DamagedStore as error:
        report.warn(f"notes and tables may still hold what was removed, since {error}")
        return 0, 0
