"""Training and export. Needs the `train` extra; nothing that serves users imports it."""
