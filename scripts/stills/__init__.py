"""Rendered pictures that no command needs: for calibration, for measuring and for show."""
