"""The pigs as rigid bodies on a flat table: the camera's angle, the gap, and contact."""
