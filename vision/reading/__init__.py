"""How the pigs lie: the values that every other stage passes on, and what puts them in doubt."""

from vision.reading.pigs import Box, Contact, Pig, Point, Pose, Reading

__all__ = ["Box", "Contact", "Pig", "Point", "Pose", "Reading"]
