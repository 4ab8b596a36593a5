"""The rules of Pass the Pigs. Pure: no files, clocks or pictures."""
