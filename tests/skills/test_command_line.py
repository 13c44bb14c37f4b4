import json

from click.testing import CliRunner

from scenewright.cli import main
from scenewright.skills.manifest import BUNDLED
from tests.skills.packages import write, write_package


def run(tmp_path, *arguments):
    env = {"SCENE_FILE": str(tmp_path / "scene.json"), "SCENE_SKILL_PATHS": str(tmp_path / "skills")}
    return CliRunner().invoke(main, list(map(str, arguments)), env=env)


def test_new_writes_a_package_that_checks_lists_and_runs(tmp_path):
    folder = tmp_path / "skills" / "Garden Fence"
    assert run(tmp_path, "skills", "new", folder).exit_code == 0
    assert run(tmp_path, "skills", "check", folder).output == "1 package checked: 0 errors.\n"
    assert "  - add_garden_fence (edit)\n" in run(tmp_path, "skills", "list").output
    data = json.loads(run(tmp_path, "call", "add_garden_fence", '{"count": 2}').stdout)["data"]
    assert (data["count"], data["problems"]) == (2, [])
    again = run(tmp_path, "skills", "new", folder)
    assert (again.exit_code, "already exists" in again.output) == (1, True)


def test_check_gives_file_and_line_and_exits_1(tmp_path, root):
    write(root / "bad" / "SKILL.md", "---\nname: bad\ndescription: a: b\n---")
    for target in ([], [root / "bad"], [root / "bad" / "SKILL.md"]):
        result = run(tmp_path, "skills", "check", *target)
        assert (result.exit_code, f"{root / 'bad' / 'SKILL.md'}:3: " in result.output) == (1, True)
    (tmp_path / "empty").mkdir()
    assert run(tmp_path, "skills", "check", tmp_path / "empty").exit_code == 1


def test_the_bundled_packages_pass_check(tmp_path):
    assert run(tmp_path, "skills", "check", BUNDLED).output.endswith(" packages checked: 0 errors.\n")


def test_what_a_script_prints_stays_out_of_the_envelope(tmp_path, root):
    write_package(root, noisy="def main(): print('noise')")
    assert json.loads(run(tmp_path, "call", "noisy").stdout)["ok"]
