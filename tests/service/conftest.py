from tests.support.slow_model import slow_ollama  # noqa: F401
