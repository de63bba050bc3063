"""Typed pairs: their relations, their file formats, people's decisions, and comparisons."""
