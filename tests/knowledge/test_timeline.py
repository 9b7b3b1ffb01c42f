import pytest

CLUB = {
    "rules.txt": "OTTERBURN ROWING CLUB RULES\n\nAdopted on 4 March 2019.\n\n1. Subscriptions\n\n"
    "The annual subscription for adults is £120. Juniors pay £45.\n\n2. Guests\n\n"
    "A member may bring up to two guests on any day.\n\n3. Boats\n\nBoats must be back by 20:00.",
    "agm-2022.md": "# Minutes of the annual meeting, 9 April 2022\n\n## Money\n\n"
    "It was resolved that the annual subscription for adults be "
    "raised to £150 with effect from 1 September 2022.\n\n"
    "## Visitors\n\nMr Oakes proposed that a member may bring up "
    "to six guests on any day. The motion was defeated.",
    "draft-rules.md": "# DRAFT Otterburn Rowing Club Rules\n\nEffective "
    "1 January 2024. These rules replace the "
    "Otterburn Rowing Club Rules.\n\n## Subscriptions\n\nThe annual subscription for adults is £400.",
}
PRICES = {
    "b.md": (
        "# Nursery price list\n\nValid from 1 March 2023.\n\n| Plant | Price "
        "|\n|---|---|\n| Lavender | £4.00 |\n| Rowan | £18.00 |"
    ),
    "a.md": (
        "# Nursery price list\n\nValid from 1 March 2024.\n\n| Plant | Price "
        "|\n|---|---|\n| Lavender | £4.60 |\n| Rowan | £18.00 |"
    ),
}
TENANCY = {
    "tenancy.txt": "TENANCY AGREEMENT\n\nMade on 2 June 2021 between Hilda Marsk and Piet Ondaro.\n\n"
    "1. Rent\n\nThe Tenant will pay rent of £900 each month.\n\n2. "
    "Pets\n\nNo animals may be kept in the flat.\n\n"
    "3. Deposit\n\nThe deposit is £1,000.",
    "deed.txt": "DEED OF VARIATION\n\nDated 5 May 2023. "
    "This deed varies the Tenancy Agreement dated 2 June 2021. "
    "The changes apply from 1 July 2023.\n\n1. The rent goes up to £975 each month.\n\n"
    "2. Clause 2 is amended to read: The Tenant may keep one cat in the flat.",
    "later.txt": "SECOND VARIATION OF THE TENANCY AGREEMENT\n\nDated 1 May 2025.\n\n"
    "With effect from 1 July 2099 the rent is £1,500 each month.",
}


def first_line(cli, question, *options):
    return cli(question, "--route", "rag", "--json", *options).json["answer"].split("\n")[0]


def test_an_amendment_changes_its_clause_alone(bakery):
    lines = bakery("What is the monthly rent?", "--json").json["answer"].split("\n")
    assert "£2,650" in lines[0] and lines[1].startswith("This replaced") and "£2,400" in lines[1]
    assert "£2,400" in first_line(bakery, "What is the monthly rent?", "--as-of", "2025-07-31")
    assert "£2,400" in first_line(bakery, "What was the monthly rent in March 2024?")
    assert first_line(bakery, "How much is the deposit?").startswith("2.2 The Landlord holds")


def test_a_decision_in_minutes_counts_but_a_draft_or_a_lost_motion_does_not(cli, indexed):
    indexed(CLUB)
    assert "£150" in first_line(cli, "How much is the adult subscription?")
    assert "£120" in first_line(cli, "How much is the adult subscription?", "--as-of", "2022-08-01")
    guests = cli("How many guests do the rules let a member bring?", "--json", "--route", "rag").json[
        "answer"
    ]
    assert "two guests" in guests and "replaced" not in guests and "No longer" not in guests


def test_a_new_edition_replaces_the_old(cli, indexed):
    indexed(PRICES)
    assert "£4.60" in first_line(cli, "How much is lavender?")
    assert "£4.00" in first_line(cli, "How much is lavender?", "--as-of", "2023-12-01")


def test_variations_in_other_words_and_a_change_to_come(cli, indexed):
    docs = indexed(TENANCY)
    answer = cli("How much is the rent?", "--route", "rag", "--json").json["answer"]
    assert (
        answer.index("£975") < answer.index("£900") < answer.index("Still to come") < answer.index("£1,500")
    )
    assert "one cat" in first_line(cli, "May animals be kept in the flat?")
    cli("remove", docs / "deed.txt")
    assert "£900" in first_line(cli, "How much is the rent?")


def test_an_unclear_order_shows_both(cli, indexed):
    indexed({f"{n}.md": f"# Parking policy\n\nA parking permit costs £{n} a year." for n in (60, 85)})
    answer = cli("How much is a parking permit?", "--route", "rag", "--json").json["answer"]
    assert "£60" in answer and "£85" in answer and "unclear" in answer


@pytest.mark.parametrize("other", ["Ardle Print Ltd", "Corve Cleaning Ltd"])
def test_an_amendment_never_crosses_to_other_parties(cli, indexed, other):
    contract = (
        "# Services Agreement\n\nMade on 1 May 2020 between Fenn Ltd "
        "and {}.\n\n## 1. Fee\n\nThe fee is £10 an hour."
    )
    amendment = (
        "# Amendment to the Services Agreement\n\nMade on 1 May 2021 between "
        "Fenn Ltd and Ardle Print Ltd.\n\nThe fee is now £12 an hour."
    )
    indexed({"contract.md": contract.format(other), "amendment.md": amendment})
    kinds = [insight["kind"] for insight in cli("insights", "--json").lines]
    assert ("superseded" in kinds) == (other == "Ardle Print Ltd")


def test_insights(cli, indexed):
    indexed(
        TENANCY
        | {
            "welcome.md": "# Welcome pack\n\nRubbish bins are emptied by the council every 14 days. "
            "Alarms are tested as set out in the Fire Safety Policy. "
            "The gas certificate expires on 3 March 2099.",
            "board.md": "# Hall board\n\nRubbish bins are emptied by the council every 7 days.",
        }
    )
    found = cli("insights", "--as-of", "2099-01-01", "--json").lines
    said = {
        kind: " ".join(s["text"] for i in found if i["kind"] == kind for s in i["sources"])
        for kind in ("disagreement", "upcoming", "superseded", "missing")
    }
    assert (
        "7 days" in said["disagreement"]
        and "14 days" in said["disagreement"]
        and "£" not in said["disagreement"]
    )
    assert "gas certificate" in said["upcoming"] and "£1,500" in said["upcoming"]
    assert "£900" in said["superseded"] and "Fire Safety Policy" in said["missing"]


def test_a_change_for_a_time_lapses_and_a_change_of_words_counts(cli, indexed):
    deed = (
        "VARIATION OF THE TENANCY AGREEMENT\n\nDated 5 May 2023.\n\n"
        "1. From 1 June 2023 until 31 August 2023 the rent is reduced to £800 each month.\n\n"
        "2. Clause 2 is amended so that a cat may be kept in the flat."
    )
    indexed({"tenancy.txt": TENANCY["tenancy.txt"], "deed.txt": deed})
    assert "£800" in first_line(cli, "How much is the rent?", "--as-of", "2023-08-31")
    assert "£900" in first_line(cli, "How much is the rent?")
    assert "a cat" in first_line(cli, "May animals be kept in the flat?")


def test_draft_minutes_failed_motions_and_sister_contracts_change_nothing(cli, indexed):
    contract = "# Cleaning Agreement\n\nEffective 1 May {}.\n\nThe fee for the {} depot is £{} a week."
    indexed(
        {
            "rules.txt": CLUB["rules.txt"],
            "a.md": CLUB["agm-2022.md"].replace("# Minutes", "# DRAFT Minutes"),
            "b.md": (
                "# Minutes, 1 May 2023\n\nA motion was put to raise the "
                "annual subscription for adults to £200. It failed."
            ),
            "north.md": contract.format(2020, "North", 400),
            "south.md": contract.format(2022, "South", 650),
        }
    )
    assert "superseded" not in [insight["kind"] for insight in cli("insights", "--json").lines]


def supply(seller, buyer, day):
    return (
        f"# Supply Agreement\n\nThis Agreement is made on {day} between {seller} and {buyer}.\n\n"
        "## 4. Notice\n\nEither party may terminate this Agreement on 120 days' written notice."
    )


ADDENDUM = (
    "# Addendum to Supply Agreement\n\n{}\n\n"
    "1. Section 4 is amended to read: Either party may terminate this Agreement on 30 days' written notice."
)


@pytest.mark.parametrize(
    "opening",
    [
        "Made on 3 May 2016 between Garrow Tools Inc. and Ilex Marine LLC.",
        "Made on 3 May 2016 between Fenn Ltd and Ilex Marine LLC.",
        "Made on 3 May 2004 between Fenn Ltd and Ardle Print Ltd.",
    ],
)
def test_an_addendum_between_others_or_from_before_changes_nothing(cli, indexed, opening):
    indexed({"a.md": supply("Fenn Ltd", "Ardle Print Ltd", "2 June 2014"), "b.md": ADDENDUM.format(opening)})
    answer = cli("How much notice ends it?", "--in", "a.md", "--route", "rag", "--json").json
    assert "120 days" in answer["short"] and not answer["sources"][0]["notes"]
    assert "superseded" not in {each["kind"] for each in cli("insights", "--json").lines}


def test_an_addendum_that_fits_two_contracts_is_shown_as_doubt(cli, indexed):
    contracts = {f"{n}.md": supply("Fenn Ltd", f"{n} Print Ltd", "2 June 2014") for n in ("Ardle", "Corve")}
    indexed(contracts | {"b.md": ADDENDUM.format("Dated 3 May 2016.")})
    cell = cli("each", "How much notice is needed to terminate?", "--json").lines[0]
    assert cell["file"] == "Ardle.md" and cell["confidence"] < 0.8
    assert all(said in cell["answer"] for said in ("120 days", "30 days", "unclear which applies"))


def test_a_resolution_varies_a_numbered_rule_of_the_document_that_it_names(cli, indexed):
    rules = "# {} Rules\n\nAdopted on 1 May 2018.\n\n6. No dogs.\n\n7. {} may stay for up to 14 nights."
    indexed(
        {
            "moorings.md": rules.format("Visitor Mooring", "A yacht"),
            "camping.md": rules.format("Campsite", "A caravan"),
            "resolution.md": "# Resolution of the Trustees\n\nPassed on 8 January 2024.\n\nRule 7 of the "
            "Visitor Mooring Rules is varied from 1 April 2024 so that the longest stay is 21 nights.",
        }
    )
    assert "21 nights" in first_line(cli, "How long may a yacht stay?")
    assert "14 nights" in first_line(cli, "How long may a yacht stay?", "--as-of", "2024-03-31")
    assert "14 nights" in first_line(cli, "How long may a caravan stay?")
