"""Teaching the model the user's own pigs: labelled examples, and retraining on them."""
