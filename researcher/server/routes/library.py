"""The library, and the jobs."""

from dataclasses import dataclass

from researcher.core.errors import UsageError
from researcher.server.endpoints import Id, Routes, Visit, Words
from researcher.server.indexing import index, start_watching
from researcher.server.jobs import Job
from researcher.service.desk.listing import Listing
from researcher.service.desk.shelves import Folder, Problem, Shelf, Shelved
from researcher.service.desk.uploading import UPLOAD_BYTES, Uploaded
from researcher.service.purging import Removal

route = Routes("/page")


@dataclass(frozen=True, slots=True)
class Library:
    shelves: list[Shelf]
    watched: list[str]
    outage: str | None


@route("GET /library")
def list_collections(on: Visit) -> Library:
    return Library(
        on.desk.shelves.all(),
        [x.subject for x in on.jobs.all() if x.kind == "watch" and x.state == "running"],
        on.desk.shelves.outage(),
    )


@route("GET /documents")
def list_documents(
    on: Visit, collections: tuple[str, ...] = (), q: Words = "", offset: Id = 0
) -> Listing[Shelved]:
    return on.desk.shelves.documents(collections, q, offset)


@route("GET /collections/{name}/problems")
def list_problems(on: Visit, name: str, q: Words = "", offset: Id = 0) -> Listing[Problem]:
    return on.desk.shelves.problems(name, q, offset)


@route("GET /folders")
def list_folders(on: Visit, path: Words = "") -> Folder:
    return on.desk.shelves.folder(path)


@route("POST /folders")
def add_a_folder(on: Visit, path: Words, collection: str | None = None, watch: bool = False) -> Job:
    return index(on, [on.desk.shelves.to_add(path, collection)], collection, watch=watch)


@route("PUT /collections/{name}/uploads", upload_bytes=UPLOAD_BYTES)
def upload_a_file(on: Visit, name: str, file: Words) -> Uploaded:
    return on.desk.uploading.add(name, file, on.body)


@route("POST /collections/{name}/uploads")
def index_the_uploads(on: Visit, name: str) -> Job:
    return index(on, [on.desk.uploading.folder(name)], name)


@route("POST /collections/{name}/refresh")
def refresh_a_collection(on: Visit, name: str, rebuild: bool = False) -> Job:
    running = [] if rebuild else on.jobs.running(name, "index")
    return running[0] if running else index(on, [], name, rebuild=rebuild)


@route("PUT /collections/{name}/watch")
def watch_a_collection(on: Visit, name: str, watch: bool) -> None:
    if watch:
        start_watching(on, name)
    else:
        on.desk.shelves.watch(name, on=False)
        on.jobs.forget_all(name, "watch")


@route("POST /collections/{name}/remove")
def remove_from_the_library(on: Visit, name: str, path: Words | None) -> Removal:
    """A file or a folder that is indexed or, with no path, the whole collection."""
    if path == "":
        raise UsageError("name what to remove, or give null for the whole collection.")
    was_watched = bool(on.jobs.running(name, "watch"))
    on.jobs.forget_all(name, "watch")
    if not path:
        on.jobs.forget_all(name, "index")
    try:
        return on.service.remove(on.call, path, name)
    finally:
        if was_watched and name in on.service.collection_names(on.call):
            start_watching(on, name)


@route("GET /jobs")
def list_jobs(on: Visit) -> list[Job]:
    return on.jobs.all()


@route("POST /jobs/{id}/stop")
def stop_a_job(on: Visit, id: Id) -> None:
    on.jobs.stop(id)


@route("DELETE /jobs/{id}")
def dismiss_a_job(on: Visit, id: Id) -> None:
    on.jobs.forget(id)
