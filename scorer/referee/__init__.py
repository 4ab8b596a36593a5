"""The one driver of a game, whether its throws come from a camera, a video, photos or taps.

    camera, video, photos, pad --Sighting--> referee --events--> rules, storage
                                              | ^
                                     Question v | answer
                                       page, terminal

A front end opens a game at a `Table`, gives it `sources`, shows its news and its question, and
passes on what people say.
"""

from scorer.referee.news import Level, News, Notice
from scorer.referee.questions import Question, QuestionKind
from scorer.referee.queue import Placeholder, Waiting
from scorer.referee.referee import Referee
from scorer.referee.sighting import Sighting
from scorer.referee.table import Halt, Table

__all__ = [
    "Halt", "Level", "News", "Notice", "Placeholder", "Question", "QuestionKind", "Referee",
    "Sighting", "Table", "Waiting",
]  # fmt: skip
