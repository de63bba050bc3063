"""A bridge's alignment or its whole graph, as a file."""
