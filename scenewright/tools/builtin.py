"""The built-in tools, in the order in which clients list them."""

from scenewright.tools import batch, files, history, kinds, layout, objects, pictures, space

CORE = (
    objects.add_primitive,
    objects.transform_object,
    objects.set_material,
    objects.query_scene,
    objects.delete_object,
    files.export_scene,
)

FURTHER = (
    *kinds.TOOLS,
    objects.update_object,
    objects.duplicate_object,
    batch.run_batch,
    history.undo_last,
    history.scene_history,
    *(tool for tool in files.TOOLS if tool is not files.export_scene),
    *space.TOOLS,
    *layout.TOOLS,
    *pictures.TOOLS,
)
