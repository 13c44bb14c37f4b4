import ezdxf
import ezdxf.bbox
import pytest


def test_the_free_floor_that_a_user_set_is_outlined(scene, tmp_path):
    scene.add_primitive("lathe", position=(0, 0.7, 0), dimensions=(2, 1.4, 1), rotation=(0, 90, 0))
    scene.update("lathe", access={"back": 0.8})
    scene.export(tmp_path / "plan.dxf")
    box = ezdxf.bbox.extents(ezdxf.readfile(tmp_path / "plan.dxf").query('*[layer=="CLEARANCES"]'))
    assert (*box.extmin.vec2, *box.extmax.vec2) == pytest.approx((-1300, -1000, 500, 1000))
