"""A source, placed in its document."""

import io
import random

import pytest
from PIL import Image

from researcher.ingest.chunking import cut_passages, document_text
from researcher.ingest.reading import read_document
from researcher.service.desk.reading_room import LaidOut
from tests.support.command_line import CommandLine, write_files
from tests.support.documents import pdf, text_at
from tests.support.serving import Served

PAGES = [text_at(72, 100, "The yard opens at dawn.")], [text_at(72, 400, "The slipway closes at dusk.")]
FILES = {
    "upright.pdf": pdf(*PAGES),
    "turned.pdf": pdf(*PAGES, rotate=90),
    "edited.pdf": pdf(*PAGES, PAGES[0]),
}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("viewing")
    cli = CommandLine(folder / "home")
    assert cli("index", write_files(folder / "docs", FILES)).code == 0
    with Served(cli) as served:
        yield served


def placed(served, file):
    [match] = served("POST /page/matches", query="slipway closes", k=1, within=[file])
    opened = served("POST /page/places", source=match["source"])
    return match["source"], opened, f"/page/collections/docs/documents/{opened['id']}"


@pytest.mark.parametrize("file", ["upright.pdf", "turned.pdf"])
def test_the_boxes_cover_all_the_ink_of_the_cited_line(served, file):
    _, opened, route = placed(served, file)
    [box] = [each for each in opened["boxes"] if each["page"] == 2]
    picture = Image.open(io.BytesIO(served.http.get(f"{route}/pages/2?pixels=1000").content))
    assert max(picture.size) == pytest.approx(1000, abs=1)
    ink = picture.convert("L").point(lambda shade: 255 * (shade < 128)).getbbox()
    edges = [
        box[edge] * size
        for edge, size in zip(("left", "top", "right", "bottom"), picture.size * 2, strict=True)
    ]
    assert ink == pytest.approx(edges, abs=8)


def test_a_page_that_is_not_there_is_named_and_the_next_is_still_drawn(served):
    _, _, route = placed(served, "upright.pdf")
    assert "page 9" in served.http.get(f"{route}/pages/9").json()["error"]
    assert served.http.get(f"{route}/pages/1?pixels=99999").status_code == 400
    assert served.http.get(f"{route}/pages/1").headers["content-type"] == "image/jpeg"


def test_a_file_that_has_changed_is_not_drawn_and_words_that_are_gone_are_not_marked(served):
    source, _, route = placed(served, "edited.pdf")
    write_files(served.cli.home.parent / "docs", {"edited.pdf": pdf([text_at(72, 100, "The yard is shut.")])})
    opened = served("POST /page/places", source=source)
    assert not opened["can_be_drawn"] and "has changed" in opened["notices"][0] and opened["spans"]
    assert served.http.get(f"{route}/pages/2").status_code == 422
    assert served.cli("index").code == 0
    opened = served("POST /page/places", source=source)
    assert opened["spans"] == opened["boxes"] == [] and "nothing is marked" in opened["notices"][0]


def test_a_page_that_takes_too_long_is_given_up(cli, indexed):
    heavy = [
        text_at(72, 100, "The slipway closes at dusk."),
        *["0 0 m 595 842 l 0 842 l 595 0 l B*"] * 20_000,
    ]
    indexed({"heavy.pdf": pdf(heavy, PAGES[0])})
    with Served(cli, {"RESEARCHER_READ_TIMEOUT": "3"}) as served:
        route = "/page/collections/docs/documents/1/pages"
        assert "took over 3 s" in served.http.get(f"{route}/1?pixels=4000").json()["error"]
        assert served.http.get(f"{route}/2?pixels=100").status_code == 200


def test_passages_lay_out_as_the_text_that_they_were_cut_from(tmp_path):
    rng, words = random.Random(0), "berth crane fee é 港 😀 tide £12 rope night".split()  # noqa: SIM905

    def block(n):
        said = [" ".join(rng.choices(words, k=rng.randint(1, 12))) for _ in range(rng.randint(1, 15))]
        rows = "\n".join(f"r{m} {each}|{m}" for m, each in enumerate(said))
        return rng.choice([f"## Part {n}", ". ".join(said) + ".", f"Item|Price\n-|-\n{rows}"])

    for _ in range(40):
        (file := tmp_path / "a.md").write_text("\n\n".join(map(block, range(12))) + "\n\nThe end.", "utf-8")
        document = read_document(file)
        lines = LaidOut(cut_passages(document, 200, 50), document.sections).lines
        assert all(document_text(document)[line.start : line.end] == line.text for line in lines), (
            file.read_text()
        )
        assert " ".join(line.text for line in lines).split() == document_text(document).split(), (
            file.read_text()
        )
