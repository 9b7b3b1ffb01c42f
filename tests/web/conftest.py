from tests.question.organisation import hotel, hotel_guard, indexed_home  # noqa: F401
