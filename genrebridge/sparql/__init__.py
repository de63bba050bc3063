"""Users' queries and updates, and their guard."""
