"""From a picture to a Reading: find the pigs, read their poses, judge contact."""

from vision.reader.pig_reader import PigReader

__all__ = ["PigReader"]
