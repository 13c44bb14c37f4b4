"""Questions and edits that depend on real shapes: contact, placement, checks, measures and solids."""
