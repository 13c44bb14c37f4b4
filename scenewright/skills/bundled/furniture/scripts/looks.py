"""What the parts of several pieces are made of."""

from typing import NamedTuple

from scenewright.core.material import Material
from scenewright.finishes import finished


class Look(NamedTuple):
    material: Material
    role: str
    edge: float = 0.0
    """The radius of a cube's edges, in metres."""

    def of(self, role: str) -> "Look":
        return Look(self.material, role, self.edge)

    def soft(self, edge: float) -> "Look":
        return Look(self.material, self.role, edge)


OAK = Look(finished("oak", "#b98a56"), "main", 0.004)
WALNUT = Look(finished("walnut", "#7a5236"), "frame", 0.004)
LEGS = WALNUT.of("legs")
PAINT = Look(Material("#f1eee7", 0.5), "fronts", 0.002)
ENAMEL = Look(Material("#f3f4f4", 0.25), "main", 0.008)
CERAMIC = Look(finished("ceramic"), "main", 0.02)
BRASS = Look(Material("#c9a85c", 0.35, 1.0), "handles")
IRON = Look(Material("#3a3d42", 0.45), "frame", 0.003)
STEEL = Look(finished("steel"), "handles", 0.003)
CHROME = Look(finished("chrome"), "tap")
BLACK_GLASS = Look(Material("#101216", 0.12), "glass")
