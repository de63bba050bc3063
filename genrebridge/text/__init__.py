"""Folding, splitting and comparing labels."""
