"""`swineherd train` for a number of steps, so that a slow machine learns as much as a quick one.

python -m tests.teaching.retraining.by_steps STEPS [OPTIONS]
"""

import sys
from dataclasses import replace

from scorer.cli.app import main
from scorer.teaching.retraining import run
from vision.common.bundled import bundled
from vision.datasets.loading import open_dataset
from vision.training import finetune, loop

if __name__ == "__main__":
    steps, sys.argv[1] = int(sys.argv[1]), "train"
    for name, (task, schedule) in finetune._TASKS.items():
        finetune._TASKS[name] = task, replace(schedule, steps=steps)
    loop._SAVE_EVERY = 0.5
    # Clear pictures, on which only a model that has truly forgotten goes wrong.
    with open_dataset(bundled("samples")) as samples:
        run.general_set = lambda _: samples.examples[:3]
        main()
