"""New versions of vocabularies and of the pivot: rebuilding a bridge with them, and what changed."""
