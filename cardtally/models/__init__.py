"""The ONNX networks, what they take and give, and their loader."""
