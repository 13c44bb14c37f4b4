import pytest


@pytest.fixture
def stocked(tools):
    tools.call("add_primitive", name="shelf", primitive="group")
    for x, (name, color, properties) in enumerate(
        [
            ("apple", "#d01818", {"kg": 0.2, "code": "007", "ripe": True}),
            ("cherry", "red", {"kg": 0.01, "code": "7", "ripe": False}),
            ("melon", "green", {"kg": 3}),
        ]
    ):
        tools.call(
            "add_primitive", name=name, x=3 * x, color=color, properties=properties, tags="fruit", parent="shelf"
        )
    tools.call("add_primitive", name="ball", primitive="sphere", z=5, size=2, color="navy")
    return tools


def names(data):
    return [found["name"] for found in data["objects"]]


@pytest.mark.parametrize(
    ("where", "found"),
    [
        ({"color": "red"}, ["apple", "cherry"]),
        ({"color": "红色"}, ["apple", "cherry"]),
        ({"color": "#f00"}, ["cherry"]),
        ({"color": "gray"}, []),
        ('{"primitive": "sphere"}', ["ball"]),
        ({"not_tag": "fruit"}, ["shelf", "ball"]),
        ({"under": "Shelf", "color": "green"}, ["melon"]),
        ({"property": [{"key": "kg", "op": "gt", "value": "0.1"}, {"key": "kg", "op": "le", "value": 1}]}, ["apple"]),
        ({"property": {"key": "code", "value": "007"}}, ["apple"]),
        ({"property": [{"key": "ripe", "value": "true"}]}, ["apple"]),
        ({"property": [{"key": "ripe", "op": "ne", "value": True}]}, ["cherry"]),
    ],
)
def test_filters(stocked, where, found):
    assert names(stocked.call("query_scene", where=where)) == found


def test_one_edit_reaches_all_matches(stocked):
    data = stocked.call("set_material", where={"color": "red"}, color="blue")
    assert (data["count"], data["names"]) == (2, ["apple", "cherry"])
    assert stocked.fails("set_material", where={"color": "red"}, color="blue")["data"]["error"] == "not_found"
    assert stocked.call("delete_object", name="shelf")["count"] == 4


def test_fields_sorting_and_counts(stocked):
    assert stocked.call("query_scene", sort_by="-kg", fields=["kg"], limit=2)["objects"] == [
        {"name": "melon", "kg": 3},
        {"name": "apple", "kg": 0.2},
    ]
    assert names(stocked.call("query_scene", sort_by="kg")) == ["cherry", "apple", "melon", "shelf", "ball"]
    assert stocked.call("query_scene", group_by="primitive")["groups"] == {"cube": 3, "group": 1, "sphere": 1}
    assert stocked.call("query_scene", group_by="tag")["groups"] == {"fruit": 3, "(none)": 2}
    assert stocked.call("query_scene", pattern="ball")["bounds"] == {"min": [-1, -1, 4], "max": [1, 1, 6]}
    assert "'position'" in stocked.fails("query_scene", fields=["postion"])["message"]
    assert "cursor" in stocked.fails("query_scene", cursor="nonsense")["message"]


def test_a_property_key_is_found_in_any_case_and_a_wrong_one_is_pointed_out(stocked):
    assert stocked.call("query_scene", where={"property": [{"key": "KG", "op": "gt", "value": 1}]})["total"] == 1
    envelope = stocked.envelope("query_scene", where={"property": [{"key": "kgs", "op": "gt", "value": 1}]})
    assert (envelope["data"]["total"], "Did you mean 'kg'" in envelope["message"]) == (0, True)


def test_properties_merge_and_null_removes(stocked):
    data = stocked.call("update_object", name="apple", properties={"kg": None, "new": 1}, remove_tags=["fruit"])
    assert (data["properties"], "tags" in data) == ({"code": "007", "ripe": True, "new": 1}, False)


@pytest.mark.parametrize("sort_by", [None, "-x", "name", "size"])
def test_paging_sees_every_object_once_despite_a_deletion(tools, sort_by):
    tools.call("add_primitive", name="box")
    tools.call("duplicate_object", name="box", count=1000)
    seen, cursor = [], None
    while True:
        data = tools.call("query_scene", limit=1000, cursor=cursor, sort_by=sort_by)
        assert "truncated" not in data
        seen += names(data)
        if not (cursor := data["next_cursor"]):
            break
        tools.call("delete_object", name=seen[-1])
    assert len(seen) == len(set(seen)) == 1001


def test_a_large_group_gets_a_short_answer(tools):
    tools.call("add_primitive", name="crowd", primitive="group")
    tools.call("add_primitive", name="one", parent="crowd")
    tools.call("duplicate_object", name="one", grid=[100, 1, 100])
    envelope = tools.envelope("query_scene", pattern="crowd")
    assert envelope["data"]["objects"][0]["children"] == 10_000
    assert len(str(envelope)) < 1000
