"""No silent wrong total: an untidy sheet gives the right sum, or says why it gives none."""

import csv
import io
import random
from datetime import date, timedelta
from decimal import Decimal

import openpyxl
import pytest

from researcher.core.document import Table
from researcher.specialists.tables.matching import Reading
from researcher.specialists.tables.planner import plan_for
from researcher.specialists.tables.querying import _Fit, _planned
from researcher.specialists.tables.sources import OpenSource, Source
from researcher.tables.records.column_types import typed
from tests.support.command_line import CommandLine, write_files

QUESTION = "What is the total amount?"
PLAIN = "item,amount\nDesk,1000\nChair,2000\nLamp,500\n"
DATED = "date,customer,amount\n2025-01-05,Acme,1000\n2025-01-09,Acme,2000\n"
BOLT = "2025-02-01,Bolt,500\n"


def results(path, question=QUESTION):
    """Of each table, with no index."""
    opened = OpenSource(Source(path, path.name, "any"))
    fits = [_Fit(opened, Reading(table, question, None)) for table in opened.tables(set())]
    return [_planned(fit, plan) for fit in fits if (plan := plan_for(fit.reading))]


@pytest.fixture
def ask(tmp_path):
    def ask(text, question=QUESTION):
        [found] = results(write_files(tmp_path, {"sales.csv": text}) / "sales.csv", question)
        return found.short, found.text.partition("\n")[0]

    return ask


@pytest.mark.parametrize(
    ("text", "short", "said"),
    [
        ("item;amount\nDesk;1.000 €\nChair;2.000 €\nLamp;500 €\n", "€3,500", ""),
        ("item;amount\nDesk;1.000\nChair;2.500\n", "3,500", ""),
        ("item\tamount\tvat\nDesk\t1.125\t1,5\nChair\t2.375\t2\n", "3,500", ""),
        ("item,amount (EUR)\nDesk,1000\nChair,2500\n", "3,500 EUR", ""),
        (PLAIN + "Total due,3500\n", "3,500", "Total due | 3500"),
        (PLAIN + "Gesamt,3500\n", "3,500", "Gesamt"),
        (PLAIN + "\n,3500\n", "3,500", "total row"),
        (PLAIN + "合計,3501\n", "3,500", "合計"),
        (PLAIN + "Net,3500\nVAT,700\nGross,4200\n", "4,200", "Gross"),
        (PLAIN.replace("amount\n", "amount\nAll,3500\n"), "3,500", "All"),
        (DATED + BOLT + ",,3500\n", "3,500", "total row"),
        (DATED + BOLT + "Summe,,3500\n\nPrices exclude tax.\n", "3,500", "Summe"),
        (DATED + ",Total for Acme,3000\n" + BOLT + ",Total for Bolt,500\n", "3,500", "Total for Bolt"),
        (DATED + ",Acme,3000\n" + BOLT + ",Bolt,500\n,,3500\n", "3,500", "total rows"),
        (
            "who,amount\nAcme,1000\nAcme,2000\nTotal for Acme,3000\nBolt,500\nTotal for Bolt,500\n",
            "3,500",
            "",
        ),
        ("who,amount\nAcme,1000\nAcme,2000\nTotal for Acme,3000\nBolt,500\n", "3,500", "Total for Acme"),
        ("who,amount\nAcme,3000\nTotal for Acme,3000\nBolt,500\nTotal for Bolt,500\n", "3,500", ""),
        ("who,amount\nNorth,3000\nOslo,1000\nBergen,2000\nSouth,500\nRome,200\nBari,300\n", "3,500", "North"),
        ("item,units,amount\nDesk,7,1000\nChair,12,2500\nAll,19,3500\n", "3,500", "All"),
        (DATED + "2025-02-01,Total,3000\n", "6,000", "counted as an ordinary row"),
        (DATED + ",Bolt,500\n", "3,500", ""),
        (PLAIN.replace("500", "600") + "Credit,–100\n", "3,500", ""),
        (PLAIN.replace("500", "600") + "Credit,100-\n", "3,500", ""),
        (PLAIN.replace("Chair", '"Chair'), "3,500", "over 3 rows"),
        (PLAIN.replace("Desk", '"Desk').replace("Lamp", 'Lamp 5"'), "3,500", "over 3 rows"),
        (PLAIN.replace("2000", '"2,000'), "3,500", "over 3 rows"),
        (PLAIN.replace("Chair", '"Chair,\nred"'), "3,500", "over 3 rows"),
        (PLAIN.replace("Lamp", "item,amount\nLamp"), "3,500", "1 repeat of the header"),
        ("Sales report,March\n" + PLAIN, "3,500", ""),
        ("Report,Q1 2025,Draft\n" + PLAIN, "3,500", "The total amount in"),
        ("Sales,2025,Page 1\nAccount,4471\n" + PLAIN, "3,500", ""),
        (PLAIN.replace("Chair", "\nChair"), "3,500", ""),
        (PLAIN.replace("2000", "2.0E+03"), "3,500", ""),
        (PLAIN + "Rug,\n", "3,500", "1 row has no amount"),
    ],
)
def test_an_untidy_sheet_gives_its_total(ask, text, short, said):
    found, headline = ask(text)
    assert found == short and said in headline, headline


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("item,amount\nDesk,1000\nChair,2000\nLamp,3000\n", "could be a total"),
        (DATED + BOLT + "2025-03-31,Total,3500\n", "could be a total"),
        (DATED + BOLT + "Total,,3900\n", "don't add up"),
        (PLAIN + "Total,3600\n", "don't add up"),
        (PLAIN + ",3500\nPaid,1000\n", "don't add up"),
        (PLAIN + "Rug,TBC\n", '"TBC" in amount'),
        (PLAIN + "\nRug,TBC\nMat,20\n", '"TBC" in amount'),
        (PLAIN.replace("1000", "?"), '"?" in amount'),
        (PLAIN.replace("2000", "about 2000"), '"about 2000" in amount'),
        ("item,amount\nDesk,€1000\nChair,$2500\n", "mixes currencies"),
        ("item\tamount\nDesk\t1.125\nChair\t2.375\n", "three decimals"),
        ("item,amount\nDesk,1,000\nChair,2,000\nLamp,500\n", "cut in two"),
    ],
)
def test_where_it_is_ambiguous_the_cause_is_named(ask, text, cause):
    short, headline = ask(text)
    assert short is None and headline.startswith("No figure") and cause in headline, headline


def test_a_doubt_stops_only_the_questions_that_it_bears_on(ask):
    text = "date,who,amount\n01/02/2025,Acme,10\n03/02/2025,Acme,25\n04/02/2025,Bolt,7\n05/02/2025,Cog,9\n"
    assert (
        ask(text)[0] == "51" and "day first or month first" in ask(text, "Total amount in February 2025")[1]
    )
    assert ask(text + "06/02/2025,Bolt,TBC\n", "Total amount for Acme")[0] == "35"


@pytest.mark.parametrize("form", ["9/{}/25", "{}-Sep-2025", "09.{:02}.2025", "{}-Sep-25", "{}/9/25 3:05 PM"])
def test_the_column_decides_the_order_of_its_dates(form):
    table = typed(Table(("day",), ((form.format(21),), (form.format(3),))))
    assert table.rows == [("2025-09-21",), ("2025-09-03",)]


def test_units_and_positions():
    rows = (("Desk", "£10.20", "40%"), ("Lamp", "15.35", "60%"), ("", "£25.55", "100%"), ("Tax", "5", ""))
    table = typed(Table(("item", "cost", "share"), rows))
    assert (table.units, table.positions, table.totals) == (["", "£", "%"], [0, 1, 3], [2])


def test_from_the_command_line(tmp_path):
    files = {"two.csv": PLAIN + "\nRefunds\nitem,amount\nRug,70\nMat,20\n", "other.csv": PLAIN + "Rug,9\n"}
    docs, cli = write_files(tmp_path / "docs", files), CommandLine(tmp_path / "home")
    assert cli("index", docs).code == 0
    answer = cli(QUESTION, "--docs", docs / "two.csv", "--json").json
    assert answer["short"] == "3,500" and "Refunds of two.csv is 90" in answer["answer"]


class Untidy:
    """One list of sales, written as someone might."""

    def __init__(self, seed):
        rng = self.rng = random.Random(seed)
        step = rng.choice([Decimal("0.01"), Decimal(1), Decimal(50)])
        self.groups = {
            name: [step * rng.randint(1, int(4000 / step)) * rng.choice([1] * 12 + [-1]) for _ in range(size)]
            for name in rng.sample(["Acme", "Bolt & Co", "Total Energies", "Dunmore"], rng.randint(2, 4))
            for size in [rng.randint(1, 5)]
        }
        self.total = sum(map(sum, self.groups.values()))
        self.header = [*rng.sample(["customer", "date", "ref"], 3)[: rng.randint(0, 3)], "amount"]
        self.header = ["customer"] * ("customer" not in self.header) + self.header

    def rows(self):
        rng, header = self.rng, self.header
        subtotal = rng.choice([None, None, "Total for {}", "{} gesamt", "Subtotal", ""])
        grand = rng.choice([None, None, "Total due", "Gesamt", "", "TOTAAL:"])
        rows, day = [], date(2025, 9, 13)
        for name, amounts in self.groups.items():
            for amount in amounts:
                day += timedelta(rng.randrange(5))
                cells = {"customer": name, "date": day, "ref": f"INV-{len(rows) + 7}", "amount": amount}
                rows.append([cells[column] for column in header])
            if subtotal is not None:
                rows.append(self._total(subtotal.format(name), sum(amounts)))
            rows += rng.choice([[]] * 6 + [[[]], [header]])
        if grand is not None:
            rows.insert(rng.choice([0, len(rows), len(rows)]), self._total(grand, self.total))
        above = rng.choice([[], [], [["Sales"], []], [["Sales report", "Autumn"]], [["Printed", day], []]])
        below = rng.choice(
            [[], [], [[], ["Checked by Ilse."]], [[], ["vendor", "amount"], ["Rugs", Decimal(70)]]]
        )
        margin = [""] * rng.choice([0, 0, 1])
        return [margin + row for row in [*above, header, *rows, *below]]

    def _total(self, label, amount):
        return [{"customer": label, "amount": amount}.get(column, "") for column in self.header]

    def csv(self):
        rng = self.rng
        delimiter, marks = rng.choice([(",", ",."), (";", ".,"), (";", " ,"), ("\t", ",."), (";", "'.")])
        money, minus = rng.choice(["{}", "€{}", "{} €"]), rng.choice(["-{}", "–{}", "({})", "{}-"])
        days, grouping = rng.choice(["%Y-%m-%d", "%m/%d/%y", "%d-%b-%Y", "%m.%d.%Y"]), rng.choice(["", ","])

        def written(cell):
            if isinstance(cell, Decimal):
                text = money.format(f"{abs(cell):{grouping}f}".translate(str.maketrans(",.", marks)))
                return minus.format(text) if cell < 0 else text
            return cell.strftime(days) if isinstance(cell, date) else cell

        out = io.StringIO()
        csv.writer(out, delimiter=delimiter).writerows(map(written, row) for row in self.rows())
        text = out.getvalue()
        return (text.replace("Acme", '"Acme', 1) if rng.random() < 0.2 else text).encode()

    def xlsx(self):
        book, data = openpyxl.Workbook(), io.BytesIO()
        code = self.rng.choice(["General", "#,##0", '#,##0.00 "€"', "[$£-809]#,##0;([$£-809]#,##0)", "0.0,"])
        for row in self.rows():
            book.active.append(row)
        for cell in (cell for row in book.active for cell in row if isinstance(cell.value, Decimal)):
            cell.number_format = code
        book.save(data)
        return data.getvalue()


def test_any_untidy_table_gives_the_right_total_or_a_refusal(tmp_path):
    seeds, refused = range(300), 0
    for seed in seeds:
        table, kind = Untidy(seed), "csv" if seed % 6 else "xlsx"
        (path := tmp_path / f"sales.{kind}").write_bytes(getattr(table, kind)())
        found = results(path)[0]
        if found.short is None:
            assert found.text.startswith("No figure"), seed
            refused += 1
        else:
            assert Decimal(found.short.translate(str.maketrans("", "", "€£,"))) == table.total, seed
    assert refused <= 0.04 * len(seeds)
