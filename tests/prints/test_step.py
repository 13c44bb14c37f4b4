"""STEP, from a block that is written here."""

from importlib.util import find_spec

import pytest

from tests.support import require

MILLIMETRE = "(LENGTH_UNIT() NAMED_UNIT(*) SI_UNIT(.MILLI.,.METRE.))"
FACES = ((0, 2, 6, 4), (1, 5, 7, 3), (0, 4, 5, 1), (2, 3, 7, 6), (0, 1, 3, 2), (4, 6, 7, 5))
NORMALS = ((0, 0, -1), (0, 0, 1), (0, -1, 0), (0, 1, 0), (-1, 0, 0), (1, 0, 0))


def block(size, inches=False):
    lines = []

    def add(entity):
        lines.append(f"#{len(lines) + 1}={entity};")
        return f"#{len(lines)}"

    def triple(entity, values):
        return add(f"{entity}('',({','.join(f'{value:.1f}' for value in values)}))")

    points = [triple("CARTESIAN_POINT", (x, y, z)) for x in (0, size[0]) for y in (0, size[1]) for z in (0, size[2])]
    faces = []
    for corners, normal in zip(FACES, NORMALS, strict=True):
        loop = add(f"POLY_LOOP('',({','.join(points[corner] for corner in corners)}))")
        axes = add(f"AXIS2_PLACEMENT_3D('',{points[corners[0]]},{triple('DIRECTION', normal)},$)")
        bound, plane = add(f"FACE_OUTER_BOUND('',{loop},.T.)"), add(f"PLANE('',{axes})")
        faces.append(add(f"FACE_SURFACE('',({bound}),{plane},.T.)"))
    shell = add(f"CLOSED_SHELL('',({','.join(faces)}))")
    solid, unit = add(f"FACETED_BREP('',{shell})"), add(MILLIMETRE)
    if inches:
        measure = add(f"LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(25.4),{unit})")
        exponents = add("DIMENSIONAL_EXPONENTS(1.,0.,0.,0.,0.,0.,0.)")
        unit = add(f"(CONVERSION_BASED_UNIT('INCH',{measure}) LENGTH_UNIT() NAMED_UNIT({exponents}))")
    space = add(
        f"(GEOMETRIC_REPRESENTATION_CONTEXT(3) GLOBAL_UNIT_ASSIGNED_CONTEXT(({unit})) REPRESENTATION_CONTEXT('',''))"
    )
    form = add(f"FACETED_BREP_SHAPE_REPRESENTATION('',({solid}),{space})")
    use = add("APPLICATION_CONTEXT('design')")
    field, stage = add(f"PRODUCT_CONTEXT('',{use},'')"), add(f"PRODUCT_DEFINITION_CONTEXT('',{use},'design')")
    product = add(f"PRODUCT('Board','Board','',({field}))")
    version = add(f"PRODUCT_DEFINITION_FORMATION('','',{product})")
    definition = add(f"PRODUCT_DEFINITION('','',{version},{stage})")
    shape = add(f"PRODUCT_DEFINITION_SHAPE('','',{definition})")
    add(f"SHAPE_DEFINITION_REPRESENTATION({shape},{form})")
    header = "FILE_DESCRIPTION((''),'2;1');\nFILE_NAME('','',(''),(''),'','','');\nFILE_SCHEMA(('AUTOMOTIVE_DESIGN'));"
    return "\n".join(["ISO-10303-21;\nHEADER;", header, "ENDSEC;\nDATA;", *lines, "ENDSEC;\nEND-ISO-10303-21;\n"])


@pytest.fixture
def saved(tmp_path):
    require(find_spec("cascadio"), "the step extra is not installed")

    def save(text, name="part.step"):
        (tmp_path / name).write_text(text, "utf-8")
        return name

    return save


@pytest.mark.parametrize(
    ("inches", "units", "metres"),
    [(False, None, 0.001), (True, None, 0.0254), (True, "in", 0.0254), (False, "cm", 0.01)],
)
def test_it_comes_with_its_units_and_name_and_stands_up(tools, saved, inches, units, metres):
    tools.call("import_file", path=saved("\ufeff" + block((85, 56, 2), inches), "PART.STP"), mode="scene", units=units)
    found = tools.call("measure_scene", kind="print", name="board")
    assert found["size"] == pytest.approx([85 * metres, 2 * metres, 56 * metres])
    assert found["volume"] == pytest.approx(85 * 56 * 2 * metres**3)


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda text: text[:900], "cut short"),
        (lambda text: "solid a\n", "wrong ending"),
        (lambda text: text.replace("FACETED_BREP(", "NOTHING("), "part.step cannot be read"),
        (lambda text: text.replace("DATA;", "DATA;\n#900=DOCUMENT_FILE('b.step','','',$,'','');"), "other files"),
    ],
)
def test_a_damaged_file_is_refused(tools, saved, damage, said):
    assert said in tools.fails("import_file", path=saved(damage(block((1, 1, 1)))))["message"]


def test_without_the_extra_the_message_says_how_to_install_it(tools, saved, monkeypatch):
    monkeypatch.setattr("scenewright.formats.isolation.find_spec", lambda name: None)
    assert "pip install cascadio" in tools.fails("import_file", path=saved(block((1, 1, 1))))["message"]


def test_a_lost_record_gets_a_warning(tools, saved):
    text = block((20, 20, 20)).replace("DATA;", "DATA;\n#900=VERTEX_POINT('#7',#999);")
    assert "lacks 1 record" in tools.call("import_file", path=saved(text))["warnings"][0]
