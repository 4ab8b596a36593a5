"""The user's own labelled pictures, kept on this machine for retraining."""
