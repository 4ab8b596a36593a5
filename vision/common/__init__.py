"""What every package needs: errors, array types, safe writing, and the computer itself."""
