"""How the pigs lie: pictures, cameras, the networks and contact geometry."""
