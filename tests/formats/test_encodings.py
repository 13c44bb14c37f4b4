import pytest

from scenewright import SceneError, SceneGraph, progress

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
FACET = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 90 0 0\nvertex 0 90 0\nendloop\nendfacet\n"


@pytest.mark.parametrize(("name", "encoding"), [("tür", "cp1252"), ("桌子", "gbk"), ("会議室", "shift_jis")])
def test_one_name_among_many_numbers_is_read_and_finds_its_material(tmp_path, name, encoding):
    text = "mtllib a.mtl\n" + "v 1.0 2.0 3.0\n" * 20_000 + f"o {name}\nusemtl {name}\n"
    (tmp_path / "a.obj").write_bytes((text + TRIANGLE.replace("1 2 3", "-3 -2 -1")).encode(encoding))
    (tmp_path / "a.mtl").write_bytes(f"# © 2024\nnewmtl {name}\nKd 1 0 0\n".encode(encoding, "replace"))
    scene = SceneGraph()
    scene.import_file(tmp_path / "a.obj", mode="scene")
    assert scene.nodes[name].color == "#ff0000"


@pytest.mark.parametrize(
    ("file", "text"),
    [("a.obj", f"o 阀门\n{TRIANGLE}"), ("a.stl", f"solid 阀门\n{FACET}endsolid\n"), ("a.csv", "name\n阀门\n")],
)
def test_a_named_encoding_is_used_and_a_wrong_one_refused(tools, tmp_path, file, text):
    (tmp_path / file).write_bytes(text.encode("gbk"))
    mode = {} if file == "a.csv" else {"mode": "scene"}
    for wrong, words in (("utf-8", "not in the encoding"), ("utf-16", "not in the encoding"), ("hex", "unknown")):
        envelope = tools.envelope("import_file", path=file, encoding=wrong, **mode)
        assert not envelope["ok"]
        assert words in envelope["message"]
    assert tools.call("import_file", path=file, encoding="GBK", **mode)["warnings"] == []
    assert list(tools.service.scene.nodes) == ["阀门"]


def test_an_unknown_encoding_is_refused_before_the_file_is_sought():
    with pytest.raises(SceneError, match="encoding 'klingon' is unknown"):
        SceneGraph().import_table("none.csv", encoding="klingon")


def test_a_progress_argument_hides_neither_an_outer_watcher_nor_its_cancellation(tmp_path):
    (tmp_path / "a.obj").write_text(TRIANGLE, encoding="utf-8")
    scene, inner, outer = SceneGraph(), [], []
    with progress.watched(lambda share, _: outer.append(share)), progress.stage(0, 0.5):
        scene.import_file(tmp_path / "a.obj", progress=lambda share, _: inner.append(share))
    assert inner[-1] == 1
    assert outer == [share / 2 for share in inner[:-1]]  # The outer job is not done when the import is.
    with progress.watched(progress.no_progress, lambda: True), pytest.raises(progress.Cancelled):
        scene.import_file(tmp_path / "a.obj", progress=lambda share, _: inner.append(share))
    assert list(scene.nodes) == ["a"]
