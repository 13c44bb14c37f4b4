"""Where Blender should have a scene's vertices."""

import numpy as np
from scipy.spatial import KDTree


def drawn_points(tools, name):
    """Of an object and all below it, with Z up."""
    store, points = tools.scene.ledger.store, []
    for node_id in store.subtree(store.find(name).id):
        if (node := store.nodes[node_id]).has_shape:
            rows = np.reshape(store.world.shape_matrix(node_id), (3, 4))
            points.append(node.shape().vertices @ rows[:, :3].T + rows[:, 3])
    return np.concatenate(points)[:, [0, 2, 1]] * (1, -1, 1)


def assert_same_points(some, others):
    assert max(KDTree(some).query(others)[0].max(), KDTree(others).query(some)[0].max()) < 1e-4
