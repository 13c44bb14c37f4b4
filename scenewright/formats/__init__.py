"""One module a format: from a scene to bytes and back."""
