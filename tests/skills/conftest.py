import pytest


@pytest.fixture
def root(tmp_path):
    folder = tmp_path / "skills"
    folder.mkdir()
    return folder


@pytest.fixture
def serve(open_tools, root):
    """Starts a server on the packages in `root`."""
    return lambda **env: open_tools(SCENE_SKILL_PATHS=str(root), **env)
