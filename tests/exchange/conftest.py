import pytest


@pytest.fixture(autouse=True)
def in_a_repository(repo):
    """These tests write their files to the current folder."""
