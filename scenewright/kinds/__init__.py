"""Kinds: named recipes with typed parameters, and the making and remaking of objects from them."""
