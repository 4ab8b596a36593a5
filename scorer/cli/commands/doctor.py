"""`swineherd doctor`"""

from collections.abc import Iterator
from typing import Annotated

import typer

from vision.common.invocation import PROGRAM


def register(app: typer.Typer) -> None:
    app.command()(doctor)


def doctor(
    source: Annotated[
        str | None,
        typer.Option(
            "--source",
            metavar="SOURCE",
            help="Check this camera number, stream URL or video, instead of every camera.",
        ),
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="DIR", help="A model's folder or name.")
    ] = None,
) -> None:
    """Check the install, cameras and network, in a form fit for a bug report."""
    from scorer.doctor import computer
    from scorer.doctor.checkup import Checkup, Health, guarded
    from scorer.doctor.libraries import REINSTALL
    from scorer.text.terminal import counted

    def check_cameras() -> Iterator[Checkup]:
        from scorer.doctor import cameras

        return cameras.check_cameras(source)

    checks = {
        "install": (computer.check_install, REINSTALL),
        "data folder": (
            computer.check_data_folder,
            "Copy the folder before changing it. To play now, set SWINEHERD_HOME to another.",
        ),
        "model": (
            lambda: computer.check_model(model),
            f"Choose another, as with: {PROGRAM} models use bundled\nOr: {REINSTALL}",
        ),
        "video": (computer.check_video, REINSTALL),
        "camera": (check_cameras, f"See what is plugged in with: {PROGRAM} cameras"),
        "network": (computer.check_network, "Playing on this computer needs no network."),
    }
    print(computer.system(), flush=True)
    healths = []
    for subject, (check, advice) in checks.items():
        for checkup in guarded(check, advice):
            print(*checkup.lines(subject), sep="\n", flush=True)
            healths.append(checkup.health)
    failed, poor = healths.count(Health.FAILED), healths.count(Health.POOR)
    print(f"{counted(failed, 'failure')}, {counted(poor, 'warning')}")
    raise typer.Exit(1 if failed else 0)
