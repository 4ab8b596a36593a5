"""Fine-tuning on the user's own photos, and deciding whether the result is any better."""
