"""`share`: move a collection to the team's database, say who may use it, and copy it back."""

import secrets
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from researcher.core.errors import UsageError
from researcher.core.events import Reporter
from researcher.resources import Resources
from researcher.store.collection import Collection
from researcher.store.combined import SHARED
from researcher.store.copying import copy
from researcher.store.interface import Right
from researcher.store.library import waiting_note
from researcher.store.records import Update

Rights = Mapping[str, Right | None]


@dataclass(frozen=True, slots=True, kw_only=True)
class Shared:
    collection: str
    database: str
    documents: int
    passages: int
    owner: str
    writers: tuple[str, ...]
    readers: tuple[str, ...]


def rights_of(readers: Sequence[str], writers: Sequence[str], revoked: Sequence[str]) -> Rights:
    if both := set(revoked) & {*readers, *writers}:
        raise UsageError(f"{min(both)} is both granted and revoked. Name it once.")
    return {**dict.fromkeys(revoked), **dict.fromkeys(readers, "reader"), **dict.fromkeys(writers, "writer")}


def share(resources: Resources, name: str, rights: Rights, report: Reporter) -> Shared:
    team = resources.store.team()
    team.check_roles(list(rights))  # before anything leaves
    if not (collection := resources.library().open(name)).is_shared:
        if not any(rights.values()) and rights:
            raise UsageError(f"{name} is not shared, so there is nothing to revoke.")
        _move(resources, collection, report)
        collection = resources.library().open(name)
    if rights and collection.store.sharing:
        collection.store.sharing.grant(rights)
    return _described(resources, collection)


def all_shared(resources: Resources, report: Reporter) -> list[Shared]:
    resources.store.team().names()  # an outage is an error here
    library = resources.library()
    return [_described(resources, x) for x in library.usable(library.names(), report) if x.is_shared]


def copy_back(resources: Resources, name: str, report: Reporter) -> str:
    """The team keeps its own. This machine's folders go to the copy."""
    local, own = resources.local_store, name.removesuffix(SHARED)
    with resources.library().arranging(report):
        if own in local.listing()[0]:
            raise UsageError(f"this workspace has a collection named {own} already. Remove it first.")
        source = resources.library().open(own)
        id, draft = source.catalogue.meta["id"], local.draft(own)
        if draft.catalogue().meta.get("copy_of", id) != id:  # left by a copy of another of that name
            local.delete(draft.name)
            draft = local.draft(own)
        draft.apply(Update(meta={"copy_of": id}))
        copy(source.store, draft, report)
        local.publish(own)
        resources.mounts.keep_only(own, ())
    return own


def _move(resources: Resources, collection: Collection, report: Reporter) -> None:
    """The local one goes last, and only if the team's has all that it has."""
    name, source, team = collection.name, collection.store, resources.store.team()
    for folder in resources.library().barred_to(collection):
        if any(map(folder.is_relative_to, collection.roots)) and not folder.is_relative_to(
            resources.settings.home
        ):
            report.warn(
                f"{folder} is kept apart on this machine only. To keep a colleague's `index` from adding it, "
                f"run `index -c {shlex.quote(name)} --exclude` with its name."
            )
    with resources.library().arranging(report):
        with source.indexing(waiting_note(name, report)):
            catalogue = source.catalogue()
            # Ids mean the same only within one local collection, so a resumed copy must be of this one.
            token = catalogue.meta.get("source") or secrets.token_hex(16)
            source.apply(Update(meta={"source": token}))
            if name in team.names():
                if team.open(name, name + SHARED).catalogue().meta.get("source") != token:
                    raise UsageError(
                        f"the team has a collection named {name} already, here called {name}{SHARED}. "
                        "Index your folder under another name with -c, and share that."
                    )
            elif team.draft(name).catalogue().meta.get("source", token) != token:
                team.delete(name)
            is_there, target = name in team.names(), team.draft(name)
            counts = f"{len(catalogue.documents):,} document{'s' * (len(catalogue.documents) != 1)}"
            report.note(
                f"Sending {name} to {team.address}: the text, tables, vectors, names, paths and changes "
                f"of {counts}. Your files, questions, threads and notes stay here."
            )
            if target.sharing:
                target.sharing.note_sending(f"{name}: {counts}, with their vectors and paths")
            if not is_there:
                target.apply(Update(meta={"source": token}))
                copy(source, target, report)
                if target.sharing:
                    target.sharing.sightings().add(source.files().values())
                team.publish(name)
        resources.local_store.delete(name, waiting_note(name, report), lambda: _has_all(resources, name))
    if name in resources.local_store.listing()[0]:
        raise UsageError(
            f"{name} has changed here since it was sent, so it is kept, and the team's is {name}{SHARED}. "
            f"Run `research remove -c {name}`, then `index`."
        )


def _has_all(resources: Resources, name: str) -> bool:
    store = resources.store.team()
    theirs = store.open(name, name).catalogue().documents if name in store.names() else None
    return resources.local_store.open(name).catalogue().documents == theirs


def _described(resources: Resources, collection: Collection) -> Shared:
    members = collection.store.sharing.members() if collection.store.sharing else {}

    def those(right: Right) -> tuple[str, ...]:
        return tuple(role for role in members if members[role] == right)

    return Shared(
        collection=collection.name,
        database=resources.store.team().address,
        documents=len(collection.documents),
        passages=collection.catalogue.passage_count,
        owner=", ".join(those("owner")),
        writers=those("writer"),
        readers=those("reader"),
    )
