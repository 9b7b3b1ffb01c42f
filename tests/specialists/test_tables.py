import json
import sqlite3
from contextlib import closing
from datetime import date

import pytest
from openpyxl import Workbook

from researcher.core.document import Table
from researcher.core.events import Reporter, Warned
from researcher.core.workspace import load_settings
from researcher.resources import Resources
from researcher.specialists.contract import Task, Workspace
from researcher.specialists.tables import TABLES
from researcher.tables.records.column_types import typed
from tests.support.command_line import CommandLine, write_files

FILES = {
    "orders.csv": """order_id,customer,order_date,units,amount,status,note
A-1,Harrow Mills,2025-12-30,2,"1,200.50",paid,
A-2,O'Dell Pottery,2026-01-15,10,300,paid,rush
A-3,Harrow Mills,2026-02-01,1,799.50,open,
A-4,Birchby,2026-02-20,5,2500,open,
A-5,O'Dell Pottery,2026-04-02,3,100,paid,
A-6,O'Dell Pottery,2026-04-09,4,100,cancelled,
Total,,,25,5000,,
""",
    "trips.csv": "traveller;currency;cost\nIlse;EUR;1.000,50\nIlse;USD;20,00\nMarek;EUR;9,50\n",
    "leave.csv": "employee,leave days\nIlse,12\nMarek,20\n",
    "terms.md": "# Terms\n\nOrders must be paid within thirty days of delivery.\n",
}


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    root = tmp_path_factory.mktemp("tables")
    write_files(root / "docs", FILES)
    book = Workbook()
    book.active.title = "Kilns"
    for row in [("Site", "Year", "FiringHours"), ("North", 2025, 40), ("North", 2026, 15), ("IT", 2026, 7.5)]:
        book.active.append(row)
    book.save(root / "docs" / "plant.xlsx")
    cli = CommandLine(root / "home")
    assert cli("index", root / "docs").code == 0
    return cli


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def ask(indexed, warnings):
    def ask(question, *, settings=None, **options):
        with closing(Resources(load_settings(indexed.home, **settings or {}))) as resources:
            tools = {
                "workspace": Workspace(
                    resources.settings, resources.encoders, (library := resources.library()), library.own()
                ),
                "model": resources.chat_models.get,
            }
            report = Reporter(lambda event: isinstance(event, Warned) and warnings.append(event.message))
            return TABLES.build()(Task(question=question, report=report, _tools=tools, **options))

    return ask


@pytest.mark.parametrize(
    ("question", "told"),
    [
        ("What has Harrow ordered in total?", "(customer Harrow Mills) is 2,000, over 2 rows"),
        ("What is the total amount?", "is 5,000, over 6 rows"),
        ("How many orders are open?", "(status open) is 2."),
        ("How many unpaid orders are there?", "(status not paid) is 3."),
        ("How many customers do we have?", "is 3,"),
        ("How many units did O'Dell order?", "is 17,"),
        ("Average order amount in February 2026", "is 1,649.75"),
        ("How many orders between January and March 2026?", "is 3."),
        ("How many orders after 2025?", "is 5."),
        ("How many orders have more than 4 units?", "(units over 4) is 2."),
        ("How many orders are between 200 and 1,000?", "is 2."),
        ("What is the largest order?", "is 2,500 (A-4, Birchby"),
        ("What is the smallest order?", "paid); 100 (A-6"),
        ("What is the latest order from Harrow Mills?", "is 2026-02-01 (A-3"),
        ("Which customer has the most orders?", "is O'Dell Pottery: 3."),
        ("Top two customers by amount", "is Birchby: 2,500; Harrow Mills: 2,000."),
        ("Total order amount per quarter", "2025-Q4: 1,200.50; 2026-Q1: 3,599.50; 2026-Q2: 200."),
        ("Did Harrow order more than Birchby?", "Birchby: 2,500; Harrow Mills: 2,000."),
        ("Which orders are cancelled?", "1 row matches"),
        ("Total of cancelled orders from Birchby", "No row matches"),
        ("What is the total cost of trips?", "EUR: 1,010; USD: 20."),
        ("Total firing hours in 2026", "Kilns of plant.xlsx (Year 2026) is 22.50"),
        ("Total firing hours for IT", "is 7.50"),
    ],
)
def test_a_simple_aggregate_needs_no_model(ask, question, told):
    [found] = ask(question)
    headline, sql, *_ = found.text.splitlines()
    assert told in headline and "SELECT" in sql and (found.kind, found.role) == ("table", "result")


@pytest.mark.parametrize(
    "question",
    [
        "How many days of leave do I get?",
        "How many days do customers have to pay an order?",
        "Within how many days must orders be paid?",
        "What is the total liability cap for Harrow Mills?",
        "What is the maximum cost for Ilse?",
        "Which courier delivers orders?",
    ],
)
def test_a_plain_question_is_left_alone_even_with_a_model(ask, fake_ollama, question):
    assert ask(question, settings={"ollama_host": fake_ollama.host}) == [] and fake_ollama.requests == []


@pytest.mark.parametrize(
    "question", ["Total of orders from Zenith", "How many orders have a note?", "Total orders in the spring"]
)
def test_a_condition_that_is_not_understood_is_never_dropped(ask, question):
    assert ask(question) == []


def test_the_date_and_the_files_asked_for_are_kept_to(ask):
    assert " is 2." in ask("How many orders?", as_of=date(2026, 1, 15))[0].text
    assert ask("How many orders?", within=("*.md",)) == []


def test_a_model_writes_the_rest_and_may_correct_itself(ask, fake_ollama):
    queries = ['SELECT SUM("price") FROM orders', "SELECT MAX(amount) - MIN(amount) AS spread FROM orders"]
    fake_ollama.replies = [json.dumps({"sql": sql}) for sql in queries]
    [found] = ask(
        "What is the difference in amount across orders?", settings={"ollama_host": fake_ollama.host}
    )
    assert "spread 2,400" in found.text and "no such column: price" in fake_ollama.prompts[1]


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("DELETE FROM orders", "not authorized"),
        ("ATTACH ':memory:' AS other", "not authorized"),
        ("PRAGMA query_only=OFF", "not authorized"),
        ("SELECT load_extension('x') FROM orders", "not authorized"),
        ("SELECT 1 FROM orders; DROP TABLE orders", "one statement"),
        ("SELECT 42", "reads no table"),
        ("SELECT zeroblob(1e9) FROM orders", "too big"),
        (f"SELECT COUNT(*) FROM {', '.join(f'orders t{n}' for n in range(20))}", "ran past"),
    ],
)
def test_a_models_query_can_only_read(ask, fake_ollama, warnings, monkeypatch, sql, cause):
    monkeypatch.setattr("researcher.tables.records.workbook.SECONDS", 0.2)
    fake_ollama.default = json.dumps({"sql": sql})
    assert ask("What is the median order amount?", settings={"ollama_host": fake_ollama.host}) == []
    assert cause in warnings[0]


def test_a_database_is_read_and_left_as_it_was(ask, tmp_path, warnings):
    path = tmp_path / "help desk?.db"
    with closing(sqlite3.connect(path)) as db:
        db.executescript("""CREATE TABLE tickets (id INTEGER, "the ""team\"\"" TEXT, minutes REAL);
                            INSERT INTO tickets VALUES (1, 'Red', 5), (2, 'Red', 7), (3, 'Blue', 1)""")
    before = path.read_bytes()
    [found] = ask("Total minutes by team", settings={"databases": [str(path), "absent.db"]})
    assert "Red: 12; Blue: 1" in found.text and found.section == "tickets" and path.read_bytes() == before
    assert "absent.db" in warnings[0]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["€1,200", "(€50)", "n/a"], [1200, -50, None]),
        (["1.200,5", "1 000", "-3"], [1200.5, 1000, -3]),
        (["€5", "$5"], ["€5", "$5"]),
        (["007", "12"], ["007", "12"]),
        (["03/04/2026", "25/04/2026"], ["2026-04-03", "2026-04-25"]),
        (["03/04/2026", "05/04/2026"], ["03/04/2026", "05/04/2026"]),
    ],
)
def test_a_columns_type_is_never_guessed_at(cells, values):
    assert [row[0] for row in typed(Table(("x",), tuple((cell,) for cell in cells))).rows] == values


def test_from_the_command_line_the_figure_is_the_answer(indexed):
    answer = indexed("What has Harrow ordered in total?", "--json").json
    assert "2,000" in answer["answer"]
    assert (answer["sources"][0]["kind"], answer["sources"][0]["file"]) == ("table", "orders.csv")
