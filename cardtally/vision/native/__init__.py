"""What a computer supplies to the pipeline, with Pillow and OpenCV."""
