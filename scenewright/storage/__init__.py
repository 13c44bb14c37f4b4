"""Keeping a scene on disk: the commit log, the snapshot, the workspace and the audit log."""
