from tests.question.organisation import hotel, hotel_resources, indexed_home  # noqa: F401
