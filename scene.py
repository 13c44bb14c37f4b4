"""The library's face in a checkout. It needs no server, client or file.

>>> scene = SceneGraph()
>>> scene.add_primitive("Red Cube", "cube", (0, 0.5, 0), 1, "red").name
'red_cube'
>>> scene.move("RedCube", dx=-2).position
(-2.0, 0.5, 0.0)
>>> [(node.name, node.color) for node in scene.query("red*")]
[('red_cube', '#ff0000')]
>>> _ = scene.delete("red_cube")
>>> scene.exists("red_cube")
False
>>> _ = scene.undo()
>>> list(scene.nodes)
['red_cube']
"""

from scenewright import SceneError, SceneGraph

__all__ = ["SceneError", "SceneGraph"]
