"""`python -m hilum.findings.training` trains the shipped vectors again."""

import argparse
from pathlib import Path

from hilum.findings.training.shipped import shipped_trainer
from hilum.findings.training.validation import choose_threshold, cross_validate, summary
from hilum.ontology.vectors import WEIGHTS


def train_vectors(output: Path, seed: int) -> None:
    trainer = shipped_trainer(seed)
    trials = cross_validate(trainer)
    threshold = choose_threshold(trials)
    print(summary(trials, threshold))
    trainer.fit(trainer.material.examples, threshold).save(output)


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--output", type=Path, default=WEIGHTS)
    arguments.add_argument("--seed", type=int, default=0)
    train_vectors(**vars(arguments.parse_args()))
