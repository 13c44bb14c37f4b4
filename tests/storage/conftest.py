import pytest


@pytest.fixture
def disk():
    """Here writes wait for the drive, as they do for users."""
