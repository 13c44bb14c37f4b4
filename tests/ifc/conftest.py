from importlib.util import find_spec

import pytest

from tests.support import require


@pytest.fixture(autouse=True)
def ifc_extra():
    require(find_spec("ifcopenshell"), "the ifc extra is not installed")
