"""How often each pose and throw came up, beside the published counts and between groups.

files -> results, or tally and series -> Source -> groups -> Study <- games
Study (counts) -> Stats (figures and tests) -> text, spreadsheet, report
"""
