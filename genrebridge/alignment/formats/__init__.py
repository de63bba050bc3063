"""Typed pairs between vocabularies, and the file formats that carry them."""
