"""How often each pose and throw came up, beside the published counts and between groups.

games.py, files.py -> Study (counts) -> Stats (figures and tests) -> text, spreadsheet, report
"""
