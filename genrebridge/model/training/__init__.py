"""From annotations to matrices, and from those to a fitted model."""
