"""The films that a watcher is measured on, written once as videos with their truth."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple
from pathlib import Path

import numpy as np

from films.encoding import write_video
from films.film import Film, any_cases, rendered_game
from films.lens import EVENING, Flaws
from films.moments import MISTHROWS, SETTINGS_DOWN, THROWS, TRANSITIONS, Act, Case
from films.slideshow import Still, slideshow
from films.stage import PEN
from films.troubles import WIDENED, Nuisance, troubled
from vision.cameras.frame import Frame
from vision.cameras.video_file import VideoFile
from vision.watching.truth import Episode, Truth

THROWS_A_GAME = len(THROWS)
_RATES = (15, 10, 30, 15, 24, 12, 15, 60)


def write_game(video: Path, seed: int) -> None:
    """Every kind of throw once, among things that must not count. One in three is hand-held."""
    cases, fps = any_cases(seed, THROWS_A_GAME), _RATES[seed % len(_RATES)]
    held, seats = seed % 3 == 2, range(0, 360, 360 // (2 + seed % 5))
    film = rendered_game(seed, cases, fps=fps, seats=seats, hand_held=held, awkward=True)
    write_film(video, film, pen=True)


def write_seated_game(video: Path, seed: int) -> None:
    """Plain throws under a fixed camera, by two to six players in turn, unevenly seated.

    Seats are 60 degrees or more apart, but in every fourth game, where they may be 20.
    """
    rng, players, least = np.random.default_rng(seed), 2 + seed % 5, 20 if seed % 4 == 3 else 60
    gaps = least + (360 - players * least) * rng.dirichlet(np.ones(players))
    seats = (np.cumsum(gaps) - gaps[0]).round(1).tolist()
    kinds = rng.choice(4, 2 * THROWS_A_GAME, p=[0.7, 0.1, 0.1, 0.1])
    cases = [(Case.THROW, Case.QUICK, Case.GENTLE, Case.CUP)[kind] for kind in kinds]
    write_film(video, rendered_game(seed, cases, seats=seats, lowest_angle=25), seats=seats)


def write_arrivals(video: Path, seed: int) -> None:
    """Every kind of throw, each followed by a setting-down. Two games in three have a trouble."""
    rng = np.random.default_rng([seed, 8])
    downs = [SETTINGS_DOWN[kind] for kind in rng.integers(len(SETTINGS_DOWN), size=THROWS_A_GAME)]
    cases = [case for both in zip(THROWS, downs, strict=True) for case in both]
    film = rendered_game(seed, cases, fps=_RATES[seed % 2], awkward=True)
    nuisance = list(Nuisance)[seed * 2 // 3 % len(Nuisance)]
    write_film(video, film, frames=troubled(film, nuisance, rng) if seed % 3 else None)


def write_photos(video: Path, seed: int, dataset: Path) -> None:
    """Photos joined by cuts. They are shuffled, since neighbours may show the same throw."""
    stills = _shuffled(dataset, seed)
    framed = [still.framed((768, 432), (1, 0.5)[seed % 2]) for still in stills]
    write_film(video, slideshow(framed, TRANSITIONS, seed=seed))


def write_evening(video: Path, seed: int, dataset: Path) -> None:
    """Photos as a laptop's webcam shows them by lamplight, with fresh noise in each frame."""
    stills = [still.from_afar((768, 432), 48) for still in _shuffled(dataset, seed)]
    flaws = Flaws(noise=6, flicker=0, light=EVENING)
    write_film(video, slideshow(stills, [Case.CUT], seed=seed, flaws=flaws, disturbed=False))


def write_troubled(video: Path, seed: int, sources: Sequence[Path]) -> None:
    """One of those films, with one trouble. Successive seeds go through all the kinds."""
    source = sources[int(np.random.default_rng(seed).integers(len(sources)))]
    nuisance, truth = list(Nuisance)[seed % len(Nuisance)], Truth.beside(source)
    video.parent.mkdir(parents=True, exist_ok=True)
    with VideoFile(source) as film:
        frames = troubled(iter(film.read, None), nuisance, np.random.default_rng([seed, 7]))
        write_video(video, frames, film.rate, preset="ultrafast")
    if nuisance.widens and truth.pen:
        left, top, right, bottom = truth.pen
        truth.pen = left / WIDENED, top, right / WIDENED, bottom
    truth.note = nuisance
    video.with_suffix(".json").write_text(truth.model_dump_json(indent=1), "utf-8")


def write_film(
    video: Path,
    film: Film,
    *,
    frames: Iterable[Frame] | None = None,
    pen: bool = False,
    seats: Sequence[float] = (),
) -> None:
    """`frames` stand in for the film's own. The truth is written last, to mark the film whole."""
    video.parent.mkdir(parents=True, exist_ok=True)
    write_video(video, frames or film, film.fps, quality=26, preset="ultrafast")
    acts = [episode_of(act) for act in film.acts]
    truth = Truth(acts=acts, pen=astuple(PEN) if pen else None, seats=list(seats))
    video.with_suffix(".json").write_text(truth.model_dump_json(indent=1), "utf-8")


def episode_of(act: Act) -> Episode:
    episode = Episode(act=act.case, start_s=act.start, end_s=act.end)
    if act.poses:
        episode.poses, episode.contact, episode.settled_s = [*act.poses], act.contact, act.settled
        episode.player, episode.direction = act.seat, act.direction
    elif act.case in MISTHROWS:
        episode.expect = "question"
    elif act.case in SETTINGS_DOWN:
        episode.expect = "pen" if act.case is Case.PEN else "set_down"
    return episode


def _shuffled(dataset: Path, seed: int) -> list[Still]:
    stills = Still.all_in(dataset)
    return [stills[number] for number in np.random.default_rng(seed).permutation(len(stills))]
