"""The command line. Each command imports the image libraries only when it needs them."""
