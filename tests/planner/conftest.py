from tests.support.model_server import model  # noqa: F401 - a fixture
