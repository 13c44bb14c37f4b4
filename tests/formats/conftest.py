from importlib.util import find_spec

import pytest

from tests.support import require


@pytest.fixture
def usd():
    require(find_spec("pxr"), "usd-core is not installed")


@pytest.fixture
def samples(shared):
    return shared / "samples"
