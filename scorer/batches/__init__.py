"""A batch is what a class hands in, or anyone's folder: photos, videos, results and tallies."""
