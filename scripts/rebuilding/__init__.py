"""What only `rebuild_model.py` trains and fits. The rest is in `vision.training`."""
