"""Random work on two handles of one file, against a model that simply keeps every state."""

import random

import pytest

from scenewright import SceneError, SceneGraph
from scenewright.core.store import Store


def random_edit(rng, scene):
    def name():
        return rng.choice([*scene.nodes, "missing"])

    def triple(low, high):
        return [round(rng.uniform(low, high), 2) for _ in "xyz"]

    new = rng.choice(["a", "b", "a_2", "桌子"])
    rng.choice(
        [
            lambda: scene.add_primitive(new, rng.choice(["cube", "cone", "group"]), triple(-5, 5)),
            lambda: scene.add_primitive(new, "lathe", profile=[(0, 0), (rng.randint(1, 3), 0), (0, 1)]),
            lambda: scene.add_primitive(new, position=triple(-5, 5), parent=name(), part=rng.random() < 0.5),
            lambda: scene.move(rng.choice([name(), "a*"]), *triple(-1, 1)),
            lambda: scene.transform(name(), rotate=triple(-90, 90), scale=rng.choice([1, 2, (1, 2, 1)])),
            lambda: scene.transform(name(), dimensions=triple(0.5, 2)),
            lambda: scene.set_material(name(), rng.choice(["red", "blue"]), opacity=rng.choice([0.5, 1])),
            lambda: scene.update(name(), parent=rng.choice([name(), ""])),
            lambda: scene.update(name(), new_name=new, add_tags=["t"], properties={"k": rng.choice([None, 1, "x"])}),
            lambda: scene.update(name(), locked=rng.random() < 0.3),
            lambda: scene.duplicate(name(), mirror="x"),
            lambda: scene.delete(name()),
        ]
    )()


def state(scene):
    with scene.ledger.reading() as store:
        return dict(store.nodes)


def assert_indexes_match_rebuilt_ones(scene):
    with scene.ledger.reading() as kept:
        fresh = Store(kept.nodes.values())
        assert (kept.ids_by_name, kept.children, kept.parts) == (fresh.ids_by_name, fresh.children, fresh.parts)
        for node in kept.nodes.values():
            assert kept.world.bounds(node.id) == fresh.world.bounds(node.id)
            assert kept.world.matrix(node.id) == fresh.world.matrix(node.id)
            assert kept.free_name(node.name) == fresh.free_name(node.name)


class Model:
    def __init__(self):
        self.states, self.undo, self.redo, self.checkpoints = [{}], [], [], {}

    @property
    def now(self):
        return self.states[-1]

    def edit(self, new):
        if new != self.now:
            self.undo.append(self.now)
            self.redo.clear()
            self.states.append(new)

    def travel(self, source, other):
        other.append(self.now)
        self.states.append(source.pop())


@pytest.mark.parametrize("seed", range(6))
def test_random_work_agrees_with_the_model(tmp_path, seed):
    rng, model = random.Random(seed), Model()
    handles = [SceneGraph(tmp_path / "scene.json") for _ in range(2)]
    mirror = {}

    def follow(commit):
        for node in commit.removed:
            del mirror[node.id]
        mirror.update({node.id: node for node in commit.added + commit.changed})

    handles[0].subscribe(follow)
    for _ in range(200):
        scene = rng.choice(handles)
        action = rng.choices(
            ["edit", "batch", "dry", "undo", "redo", "mark", "restore", "reopen"], [12, 3, 2, 3, 2, 1, 1, 1]
        )[0]
        if action in ("edit", "batch", "dry"):
            try:
                with scene.transaction(dry_run=action == "dry"):
                    for _ in range(1 if action == "edit" else 3):
                        random_edit(rng, scene)
                    outcome = state(scene)
                if action != "dry":
                    model.edit(outcome)
            except SceneError as error:
                assert error.code in ("not_found", "cycle", "shear", "locked", "invalid_argument")
        elif action in ("undo", "redo"):
            source, other = (model.undo, model.redo) if action == "undo" else (model.redo, model.undo)
            steps = rng.randint(1, 2)
            if len(source) < steps:
                with pytest.raises(SceneError):
                    getattr(scene, action)(steps)
            else:
                getattr(scene, action)(steps)
                for _ in range(steps):
                    model.travel(source, other)
        elif action == "mark":
            model.checkpoints[scene.checkpoint(rng.choice("xy"))] = model.now
        elif action == "restore":
            past = rng.choice([rng.randrange(len(model.states)), *model.checkpoints])
            scene.restore(past)
            model.edit((model.checkpoints if isinstance(past, str) else model.states)[past])
        else:
            handles[1].close()
            handles[1] = SceneGraph(tmp_path / "scene.json")
        for handle in handles:
            assert (state(handle), handle.revision) == (model.now, len(model.states) - 1)
            assert_indexes_match_rebuilt_ones(handle)
        assert mirror == model.now
    for handle in handles:
        handle.close()
    (tmp_path / "scene.json.db").unlink()
    with SceneGraph(tmp_path / "scene.json") as alone:
        assert state(alone) == model.now
