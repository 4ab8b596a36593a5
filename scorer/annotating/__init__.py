"""A copy of a recording with the pigs marked and the score on it."""
