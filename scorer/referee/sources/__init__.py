"""Where sightings come from: a camera, videos, a photo, or a folder of photos."""
