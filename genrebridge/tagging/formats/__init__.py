"""Where each audio format keeps its genres, and how they are replaced there."""
