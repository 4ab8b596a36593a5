"""The table as a device sees it."""

from scorer.live import commands


def news(live):
    return live.publisher.latest()["table"]


def score(live):
    """The totals, who is up, and the turn's points."""
    game = news(live)["game"]
    return [one["total"] for one in game["players"]], game["current"], game["turn_points"]


def said(live):
    return news(live)["callouts"][-1]["text"]


def answer(live, throw):
    live.do(commands.Answer(question=news(live)["question"]["id"], throw=throw))
