import pytest

from tests.support.marks import EXAMPLES
from tests.support.model_server import model  # noqa: F401 - a fixture


@pytest.fixture
def example(repo):
    path = repo / "a.plan"
    path.write_bytes((EXAMPLES / "export-status.plan").read_bytes())
    return path
