"""Questions about tables, through the command line and the real encoders."""

import pytest

from tests.support.command_line import CommandLine, write_files
from tests.support.documents import docx, paragraph, pdf, pptx, run, table, text_at, xlsx

INCOME = [
    ("", "{0}", "{1}"),
    ("Net sales", "$5,000", "$4,000"),
    ("Cost of sales", "3,000", "2,600"),
    ("Operating income", "750", "480"),
    ("Interest expense", "(50)", "(40)"),
    ("Net income", "$560", "$350"),
]
BALANCE = [
    ("", "{0}", "{1}"),
    ("Cash and cash equivalents", "$300", "$210"),
    ("Inventories", "700", "500"),
    ("Total current assets", "1,800", "1,500"),
    ("Total assets", "4,400", "3,600"),
    ("Total current liabilities", "$1,200", "$1,250"),
]
STAFF = [("", "{0}", "{1}"), ("Weavers", "120", "110"), ("Dyers", "30", "45")]
EARLIER = [("", "2022", "2021"), ("Net sales", "$3,200", "$2,560"), ("Net income", "$200", "$190")]
FILES = {
    "purchasing.md": """# Purchasing policy

| Order value | Approver | Quotes needed |
|---|---|---|
| Up to £500 | Team lead | One |
| £501 to £5,000 | Finance manager | Two |
| Over £5,000 | Board | Three |
""",
    "van-costs.csv": """van,date,kind,cost
Blue van,2026-01-05,Fuel,80
Blue van,2026-02-11,Repair,640
Red van,2026-02-12,Fuel,95
Red van,2026-03-03,Tyres,310
Red van,2026-03-20,Fuel,70
,,,1195
""",
}


def dated(rows, year=2024):
    return [tuple(cell.format(year, year - 1) for cell in row) for row in rows]


def page(title, rows):
    lines = [text_at(72, 80, title, 13, True), text_at(72, 100, "(in thousands)", 10)]
    cells = (
        (x, 130 + 15 * n, text)
        for n, row in enumerate(rows)
        for x, text in zip((72, 330, 420), row, strict=True)
    )
    return lines + [text_at(x, y, text, 10) for x, y, text in cells if text]


@pytest.fixture(scope="module")
def mill(tmp_path_factory):
    root = tmp_path_factory.mktemp("mill")
    cover = [text_at(72, 80, "Quillmere Textiles annual report", 18, True)]
    statements = page("Statement of Income", dated(INCOME)), page("Balance Sheet", dated(BALANCE))
    reports = {
        "quillmere-2024.pdf": pdf(cover, *statements),
        "quillmere-2022.pdf": pdf(cover, page("Statement of Income", EARLIER)),
    }
    cli = CommandLine(root / "home")
    assert cli("index", write_files(root / "docs", FILES | reports)).code == 0
    return cli


def ask(cli, question, *options):
    return cli(question, "--offline", "--quotes", "--json", *options).json


def test_a_look_up_gives_one_cell_with_its_unit_row_and_column(mill):
    answer = ask(mill, "What was Quillmere's net income in 2023?")
    assert answer["short"] == "$350 thousand" and "Net income, 2023" in answer["answer"]
    assert (
        "560" not in answer["answer"] and answer["sources"][0]["page"] == 2 and answer["sources"][0]["boxes"]
    )


@pytest.mark.parametrize(
    ("question", "short"),
    [
        ("What was the change in Quillmere's net sales from 2023 to 2024?", "$1,000 thousand"),
        ("What was the percentage change in Quillmere's net income from 2023 to 2024?", "60.0%"),
        ("What was Quillmere's average net income for 2023 and 2024?", "$455 thousand"),
        ("What was Quillmere's cost of sales as a percentage of net sales in 2024?", "60.0%"),
        ("What was Quillmere's operating margin in 2024?", "15.0%"),
        ("What was Quillmere's current ratio in 2024?", "1.50"),
        ("What was the CAGR of Quillmere's net sales from 2021 to 2024?", "25.0%"),
        ("What is Quillmere's 2024 stock cover? Stock cover means cash divided by inventories.", "0.43"),
    ],
)
def test_a_sum_is_worked_out_and_leads_the_answer(mill, question, short):
    answer = ask(mill, question)
    assert answer["short"] == short and answer["answer"].startswith(short)


def test_the_working_has_the_formula_and_each_operand_with_its_page(mill):
    answer = ask(mill, "What was Quillmere's return on assets in 2024?")
    formula, *operands = answer["working"]
    assert answer["short"] == "14.0%" and "560 / ((3,600 + 4,400) / 2)" in formula["text"]
    pages = {source["n"]: source["page"] for source in answer["sources"]}
    assert [(x["text"][-6:], pages[x["sources"][0]]) for x in operands] == [
        ("(p. 2)", 2),
        *[("(p. 3)", 3)] * 2,
    ]


def test_the_operands_may_come_from_two_reports(mill):
    answer = ask(mill, "What was the percentage change in Quillmere's net income from 2021 to 2024?")
    assert answer["short"] == "194.7%"
    assert {source["file"] for source in answer["sources"]} == {"quillmere-2024.pdf", "quillmere-2022.pdf"}


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("What was Quillmere's free cash flow in 2024?", "cash flow"),
        ("What was Quillmere's churn rate in 2024?", "churn rate"),
        ("What was the change in Quillmere's net sales from 2015 to 2024?", "2015"),
    ],
)
def test_a_missing_operand_is_named_and_no_neighbour_stands_in(mill, question, named):
    answer = ask(mill, question)
    assert answer["status"] == "not_found" and named in answer["answer"]


def test_an_amount_finds_its_band(mill):
    assert ask(mill, "Who approves an order of £1,800?")["short"] == "Finance manager"
    assert ask(mill, "How many quotes do I need for a £12,000 order?")["short"] == "Three"


def test_records_are_added_up_from_loose_words_without_their_total(mill):
    answer = ask(mill, "how much have we blown on fuel for the vans")
    assert answer["short"] == "245" and "Fuel" in answer["answer"]


def test_a_workspace_adds_its_own_measures(mill):
    own = mill.home / "measures.toml"
    try:
        own.write_text('"shelf ratio" = { formula = "inventory / current liabilities", unit = "%" }')
        assert ask(mill, "What was Quillmere's shelf ratio in 2023?")["short"] == "40.0%"
        own.write_text('"shelf ratio" = { formula = "inventory / (" }')
        done = mill("What was Quillmere's shelf ratio in 2023?", "--offline", "--quotes")
        assert done.code and "shelf ratio" in done.err and "Traceback" not in done.err
    finally:
        own.unlink()


def test_a_search_leads_with_the_pages_of_the_operands(mill):
    results = mill("search", "What was Quillmere's asset turnover in 2024?", "--json").json["results"]
    assert {(x["file"], x["page"]) for x in results[:2]} == {
        ("quillmere-2024.pdf", 2),
        ("quillmere-2024.pdf", 3),
    }


def test_a_chat_model_does_no_arithmetic_but_may_propose_a_formula(mill, fake_ollama):
    fake_ollama.default = "(Net sales 2024 - Cost of sales 2024) / Interest expense 2024"
    env = {"OLLAMA_HOST": fake_ollama.host}
    answer = mill("What was Quillmere's gross margin in 2024?", "--offline", "--json", env=env).json
    assert answer["short"] == "40.0%" and fake_ollama.prompts == []
    question = "What is the ratio of Quillmere's thread yield to its loom burden in 2024?"
    answer = mill(question, "--offline", "--json", "--route", "rag", env=env).json
    assert answer["short"] == "40.00" and answer["confidence"] < 0.8 and "proposed" in answer["answer"]


ROWS = dated(STAFF)
FORMATS = {
    "staff.md": "# Staff\n\n" + "".join(f"|{'|'.join(row)}|\n" for row in [ROWS[0], ["---"] * 3, *ROWS[1:]]),
    "staff.html": "<table>{}</table>".format("".join(f"<tr><td>{'<td>'.join(row)}" for row in ROWS)),
    "staff.docx": docx(paragraph(run("Staff")), table(ROWS)),
    "staff.pptx": pptx(("Staff", "By trade", ""), rows=ROWS),
    "staff.xlsx": xlsx({"Staff": ROWS}),
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_is_computed_on_alike(cli, indexed, name):
    indexed({name: FORMATS[name]})
    assert ask(cli, "What was the percentage change in dyers from 2023 to 2024?")["short"] == "-33.3%"


def test_a_row_that_an_amendment_replaced_is_not_given_as_current(cli, indexed):
    def prices(day, price):
        rows = f"| Item | Price |\n|---|---|\n| Spindle | £{price} |\n| Bobbin | £3 |\n"
        return f"# Price list\n\nThis list takes effect on {day}.\n\n{rows}"

    indexed({"old.md": prices("1 January 2024", 14), "new.md": prices("1 January 2025", 19)})
    assert ask(cli, "What is the price of a spindle?")["short"] == "£19"
    assert ask(cli, "What is the price of a spindle?", "--as-of", "2024-06-01")["short"] == "£14"


def test_a_code_finds_its_own_row_and_not_one_that_is_a_digit_away(cli, indexed):
    rows = [f"ORD-2026-0{n}{m}1,Depot {n}{m},{1000 + 70 * n + m}.00" for n in range(8) for m in (4, 6)]
    indexed({"orders.csv": "\n".join(["order,depot,net_amount", *rows])})
    for code, amount in (("0741", "1494"), ("0061", "1006")):
        assert amount in ask(cli, f"What is the net amount of ORD-2026-{code}?")["short"].replace(",", "")


def test_a_year_is_not_taken_from_its_last_quarter(cli, indexed):
    head = "| | Three months ended December 31, 2024 | Year ended December 31, 2024 |\n|-|-|-|\n"
    rows = "| Net sales | 1,000 | 5,000 |\n| Cost of sales | 700 | 3,000 |\n| Operating income | 100 | 750 |"
    indexed({"tessaly-2024.md": f"# Tessaly results\n\n{head}{rows}"})
    assert ask(cli, "What was Tessaly's operating margin in 2024?")["short"] in ("15.0%", None)
