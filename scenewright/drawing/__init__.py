"""Floor plans as one model of marks, which pictures, SVG, PDF and DXF only copy out.

Plan coordinates are metres, with X as in the world and Y = -Z. `plan` works out what is drawn and `notes` what is
said, at no scale. `compose` adds what depends on the scale: text, dimensions and the scale bar.
"""
