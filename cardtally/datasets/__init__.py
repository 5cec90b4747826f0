"""Card faces, composed scenes, labelled photo sets and evaluation."""
