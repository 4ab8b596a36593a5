"""A finished game's story, in the words and pictures that the winner's screen shows."""

from scorer.live.publisher import Json
from scorer.live.views import seen_move
from scorer.odds.story import story_of
from scorer.rules import Game, Step, Thrown

_BEST_THROWS = 3


def story_view(game: Game) -> Json:
    story, name, lines = story_of(game), game.state.name, []
    if turned := story.turning_point:
        swing = (
            f"{name(turned.winner)}’s chance went from {turned.before:.0%} to {turned.after:.0%}"
        )
        lines.append(("Turning point", turned.step.player, f"{turned.step.text}: {swing}."))
    if (lucky := story.luckiest) is not None:
        luck = story.fortunes[lucky].luck
        worth = f"luck was worth {luck:+.0%} in chances of winning"
        lines.append(("Luckiest", lucky, f"The pigs were kindest to {name(lucky)}, whose {worth}."))
    if (wise := story.wisest) is not None:
        fortune = story.fortunes[wise]
        score = f"{fortune.as_the_coach} of {fortune.choices} times"
        lines.append(("Wisest banker", wise, f"{name(wise)} chose as the coach would, {score}."))
    scored = [step for step in game.steps if _worth(step)[0]]
    return {
        "lines": [{"title": title, "player": who, "text": text} for title, who, text in lines],
        "best_throws": [*map(seen_move, sorted(scored, key=_worth, reverse=True)[:_BEST_THROWS])],
    }


def _worth(step: Step) -> tuple[int, bool]:
    """Of real pigs only. Among equals, one with a photo is better."""
    if not (step.counts and isinstance(step.move, Thrown)) or step.is_computers_throw:
        return 0, False
    return step.move.throw.points, bool(step.move.evidence.picture)
