import shutil

import pytest

from tests.support.command_line import CommandLine, write_files

CONTRACTS = {
    "ashby.md": """# Distribution Agreement

This Agreement is made on 1 March 2021 between Ashby Kettles Ltd (the "Supplier") and Norland Trading Inc. \
(the "Distributor").

## 1. Definitions

1.1 "Territory" means Iceland and the Faroe Islands.

## 2. Appointment

2.1 Subject to Section 6, the Supplier appoints the Distributor as its exclusive distributor in the Territory.

## 3. Term

3.1 This Agreement shall commence on 1 April 2021 and shall continue for an initial term of three (3) years.

3.2 It shall then renew automatically for successive periods of one (1) year unless either party gives \
written notice of non-renewal at least ninety (90) days before the end of the current term.

## 4. Liability

4.1 In no event shall the total liability of either party under this Agreement exceed $250,000. This limit \
does not apply to fraud.

## 5. Records

5.1 The Supplier may audit the books and records of the Distributor once in each year.

## 6. Reserved sales

The Supplier may sell kettles directly to hospitals.

## 7. Governing law

7.1 This Agreement shall be governed by the laws of the State of Texas.
""",
    "brill.md": """# Hosting Agreement

This Agreement is made on 5 June 2022 between Brill Systems LLC ("Host") and Ostwick Clinics Inc. \
("Customer").

## 1. Term

The initial term of this Agreement shall be five (5) years from the date of this Agreement.

## 2. Fees

Customer shall pay each invoice within 45 days.

## 3. Assignment

Neither party may assign this Agreement without the prior written consent of the other party.

## 4. Governing law

This Agreement shall be governed by the laws of the State of Oregon.
""",
    "corve.md": """# Haulage Agreement

This Agreement is made on 9 May 2023 between Corve Freight Ltd ("Carrier") and Pellam Mills Ltd ("Shipper").

## 1. Term

This Agreement shall remain in force for a term of eighteen (18) months.

## 2. Insurance

Carrier shall maintain cargo insurance of not less than £500,000 throughout the term.

## 3. Liability

Carrier's aggregate liability under this Agreement shall not exceed £40,000.

## 4. Governing law

This Agreement is governed by the laws of Scotland.
""",
}
AMENDMENT = {
    "ashby-amendment.md": """# First Amendment to the Distribution Agreement

This Amendment is made on 2 May 2023 between Ashby Kettles Ltd and Norland Trading Inc., and amends the \
Distribution Agreement dated 1 March 2021.

1. Section 7.1 is replaced with the following: This Agreement shall be governed by the laws of the \
State of Vermont.

2. Section 5.1 is deleted in its entirety.

3. The Distributor shall maintain product liability insurance of at least $2,000,000.
"""
}


@pytest.fixture(scope="session")
def indexed_contracts(tmp_path_factory):
    root = tmp_path_factory.mktemp("contracts")
    built = CommandLine(root / "home")
    assert built("index", write_files(root / "contracts", CONTRACTS)).code == 0
    return built.home


@pytest.fixture
def firm(cli, indexed_contracts):
    """The command line, with its own copy of an index of `CONTRACTS`."""
    shutil.copytree(indexed_contracts, cli.home)
    return cli


def ask(cli, question, *options):
    return cli(question, "--json", "--quotes", "--offline", *options).json


def table(cli, *options):
    done = cli("each", "--json", *options)
    assert done.code == 0, done
    return {(cell["file"], cell["column"]): cell for cell in done.lines}
