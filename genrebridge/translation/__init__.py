"""Scoring, assigning and explaining, for one item and for tables."""
