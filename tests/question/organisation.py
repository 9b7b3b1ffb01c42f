"""A small invented organisation, indexed once for the tests of routing and privacy."""

import shutil
from contextlib import closing

import pytest

from researcher.core.workspace import load_settings
from researcher.privacy.guard.private_spans import Guard
from researcher.resources import Resources
from tests.support.command_line import CommandLine, write_files

OFFICE = {
    "laundry.md": """# Laundry agreement
This agreement is between Pennick Court Hotel Ltd, of 27 Alder Road, Dublin, and Wrexlow Linen Limited.

## Charges
The hotel pays Wrexlow EUR 14,650 a month for laundry, into account IE29 AIBK 9311 5212 3456 78, quoting
order PO-48213. The price rises by 3.75% each year. Either party may end the agreement on 45 days' notice.

## Contacts
Write to Orsolya Värkonyi, Account Manager, at orsolya@wrexlow.example or ring +353 21 555 0172.
Guest data is kept in Microsoft Excel, under the GDPR and ISO 27001, and never leaves Ireland.
""",
    "minutes.md": """# Management meeting
Present were Tom Baker and Susan Price. Tom said that the price of breakfast stays as it is, and that a room's
price follows demand. Project Falcon, the roof terrace, opens in June with a budget of $2.4 million.
Summit Lifts Ltd services the lift.
""",
    "handbook.md": """# Staff handbook
## Holidays
Staff have 23 days of annual leave. Night porters get a taxi home after a late shift.
""",
    "axolotl.md": """# Axolotl
The axolotl is a salamander that lives in the lakes of Mexico. It keeps its gills as an adult and can regrow
a lost limb within weeks.
""",
    "suppliers.csv": "Supplier,Item,Total\nQuenmore,Soap,8312.40\n",
}
CLIENT = {"brief.md": "# Brief\nWe advise Dravenko Holdings on the sale of its brewery.\n"}


@pytest.fixture(scope="session")
def indexed_home(tmp_path_factory):
    folder = tmp_path_factory.getbasetemp() / "organisation"
    if not folder.exists():  # each conftest that imports this fixture runs it
        cli = CommandLine(folder / "home")
        assert cli("index", write_files(folder / "office", OFFICE)).code == 0
        assert cli("index", write_files(folder / "client", CLIENT), "--apart").code == 0
    return folder / "home"


@pytest.fixture
def hotel(indexed_home, tmp_path):
    """The command line, in a copy of the workspace."""
    return CommandLine(shutil.copytree(indexed_home, tmp_path / "hotel"))


@pytest.fixture(scope="module")
def hotel_guard(indexed_home):
    with closing(Resources(load_settings(indexed_home))) as opened:
        yield Guard(opened.settings, opened.library(), opened.encoders)
