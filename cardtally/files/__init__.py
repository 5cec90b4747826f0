"""Files as people save them, and files as we write them."""
