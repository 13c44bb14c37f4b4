"""Choosing objects by name and property, and answering about many of them in few words."""
