"""Training the two networks. The only package that imports PyTorch and ultralytics."""
