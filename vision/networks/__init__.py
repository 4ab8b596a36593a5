"""The two networks on ONNX Runtime: the finder boxes pigs, the reader looks at one closely."""
