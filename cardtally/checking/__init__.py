"""What a round is worth and what must be asked: for game files, stored games and batches."""
