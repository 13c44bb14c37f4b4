"""What reading and writing STL share."""

import struct

import numpy as np

from scenewright.formats.conventions import Convention

HEADER = struct.Struct("<80sI")
RECORD = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
USUAL = Convention(0.001, "z")
SHIFT_MARK = ", at "
"""In our header, before the three whole numbers that were taken off every corner to keep 32 bits enough."""
