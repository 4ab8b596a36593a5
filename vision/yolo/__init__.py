"""Ultralytics' ONNX models, going out and coming in, without PyTorch."""
