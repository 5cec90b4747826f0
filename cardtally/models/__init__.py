"""The two ONNX networks, their loader, and (in `training`) the code that makes them."""
