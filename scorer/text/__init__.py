"""Text for terminals and spreadsheets, in which users' words stay words."""
