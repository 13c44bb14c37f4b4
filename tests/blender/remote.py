# /// script
# requires-python = "==3.11.*"
# dependencies = ["bpy==5.0.1"]
# ///
"""Runs in Blender's Python. Each line of input is code in JSON, and is answered with its last expression's value."""

import ast
import json
import sys
import time
import traceback

ANSWER = "answer: "


def main():
    import bpy

    bpy.ops.preferences.addon_enable(module="scenewright_live")
    panel = sys.modules["scenewright_live.panel"]

    def until(condition, seconds=60):
        """Blender runs no timers without its interface, so this turns the add-on's."""
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, panel.session.status
            time.sleep(panel.tick())
        bpy.context.view_layer.update()

    names = {"bpy": bpy, "panel": panel, "session": panel.session, "until": until}
    for line in sys.stdin:
        names["objects"] = bpy.data.objects
        try:
            *steps, last = ast.parse(json.loads(line) + "\n").body
            is_value = isinstance(last, ast.Expr)
            exec(compile(ast.Module(steps if is_value else [*steps, last], []), "<test>", "exec"), names)
            answer = {"value": eval(compile(ast.Expression(last.value), "<test>", "eval"), names) if is_value else None}
        except Exception:
            answer = {"error": traceback.format_exc()}
        print(f"\n{ANSWER}{json.dumps(answer, default=plain)}", flush=True)


def plain(value):
    return list(value) if hasattr(value, "__len__") else repr(value)


if __name__ == "__main__":
    main()
