"""The reader: from a text to its terms, each with a head, modifiers, places and qualifiers."""
