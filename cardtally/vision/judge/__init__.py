"""Judge: decide which outlines are cards, and how sure each label is."""
