"""Work out what a path or a collection stands for in every store, before any of it goes."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from researcher.core.call import Call
from researcher.core.errors import DamagedStore, Unreachable, UsageError
from researcher.core.results import Answer
from researcher.ingest.removal import paths_under
from researcher.service.purging.forerunners import quoted_before, stale_copies
from researcher.service.purging.journal import Plan
from researcher.store.collection import Collection
from researcher.store.interface import History, Right
from researcher.store.library import Library


def plan_removal(library: Library, history: History, target: str, collection: str, call: Call) -> Plan:
    plan, damaged = Plan(asked_of(target, collection, call)), library.damaged()
    names = [library.known(collection)] if collection else library.names()
    scope = [library.open(name) for name in names if name not in damaged]
    found = _holders(scope, target, call.locate(target)) if target else []
    if own := [each for each in found if not each[0].is_shared]:
        for holder, _ in (each for each in found if each[0].is_shared):
            call.report.warn(
                f"the shared {holder.name} has it too, and keeps it unless you name that with -c."
            )
        found = own
    is_a_name = not target or (not found and not collection and target in names)
    if is_a_name:
        plan.whole.append(target or collection)
    for name in [] if is_a_name else [name for name in names if name in damaged]:
        roots, place = library.origins(name).roots, call.locate(target).resolve()
        if (
            roots
            and not isinstance(damaged[name], Unreachable)
            and all(root.is_relative_to(place) for root in roots)
        ):
            plan.whole.append(name)
        elif any(place.is_relative_to(root) or root.is_relative_to(place) for root in roots):
            raise damaged[name]
        else:
            call.report.warn(f"nothing is removed from {name}, since {damaged[name]}")
    if not found and not plan.whole:
        raise UsageError(
            f"{target} is neither a collection nor an indexed path. `research list -v` shows them."
        )
    for name in plan.whole:
        if isinstance(error := damaged.get(name), Unreachable):
            raise error
    wanted: dict[Collection, Right] = {holder: "writer" for holder, _ in found}
    wanted.update((each, "owner") for each in scope if each.name in plan.whole)
    for holder, right in wanted.items():
        if holder.store.sharing:
            holder.store.sharing.require(right)
    for holder, place in found:
        _add(plan, holder, place)
    for holder in (each for each in scope if each.name in plan.whole):
        with suppress(DamagedStore):  # the history's own sources then have to do
            _add(plan, holder, None)
    plan.documents = sorted(plan.paths)
    if found:
        _add_forerunners(plan, library, scope, history)
    for answer in _answers(history) if plan.whole else ():
        sources = (*answer.sources, *answer.closest)
        plan.names |= {(s.collection, s.file) for s in sources if s.collection in plan.whole and s.file}
    return plan


def asked_of(target: str, collection: str, call: Call) -> tuple[str, str]:
    return target and ascii(str(call.locate(target))), ascii(collection)


def _holders(scope: list[Collection], target: str, given: Path) -> list[tuple[Collection, Path]]:
    """The target is a path, which leads to `given`, or else a file's name as answers show it."""
    places = [given.resolve(), given.parent.resolve() / given.name]
    for place in places:
        if found := [c for c in scope if paths_under(c, place) or place in c.roots]:
            return [(collection, place) for collection in found]
    spellings = (target, target.replace("\\", "/"))
    named = [(c, Path(d.path)) for c in scope for d in c.documents.values() if d.file in spellings]
    if len({path for _, path in named}) > 1:
        raise UsageError(f"several indexed files are named {target}. Give its full path, or add -c NAME.")
    return named


def _add(plan: Plan, holder: Collection, place: Path | None) -> None:
    name, held, changes = holder.name, set(paths_under(holder, place)), holder.store.changes()
    documents = [each for each in holder.documents.values() if each.path in held]
    # Ids begin again in a collection that is made anew, so one is used only where a path won't do.
    moved = {change.path for change in changes if change.action == "moved"}
    plan.paths |= held
    plan.ids |= {(name, each.id) for each in documents if each.path in moved}
    plan.names |= {(name, each.file) for each in documents}
    plan.names |= {(name, each.file) for each in changes if each.path in held}
    if place:
        places = plan.places.setdefault(name, [])
        places.append(str(place))
        # A shared one stays, with its grants, until it is removed by name.
        if not holder.is_shared and all(any(map(root.is_relative_to, places)) for root in holder.roots):
            plan.whole.append(name)


def _add_forerunners(plan: Plan, library: Library, scope: list[Collection], history: History) -> None:
    texts = (
        "\n".join(stored.passage.text for stored in each.passages_of(document.id))
        for each in scope
        for document in each.documents.values()
        if document.path in plan.paths
    )
    indexed = {document.path for each in library.own() for document in each.documents.values()}
    local = [
        each for each in scope if not each.is_shared
    ]  # a file that is not here may well be a colleague's
    holders, earlier = {each.name: each for each in local}, set(stale_copies(local, plan.paths))
    answers = (x for x in _answers(history) if not any(s.collection in library.damaged() for s in x.sources))
    for name, path in quoted_before(answers, indexed, texts):
        plan.paths.add(path)
        if name in holders:
            earlier.add((holders[name], path))
    for holder, path in earlier:
        _add(plan, holder, Path(path))


def _answers(history: History) -> Iterator[Answer]:
    with suppress(DamagedStore):  # purging it will say so
        yield from (run.answer for run in history.runs())
