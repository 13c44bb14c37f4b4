"""The scene in memory: frozen nodes, changes and the edits that make them. No file, no protocol."""
