"""Spotting throws in video, so that each is counted once. `watcher.py` lists the stages."""
