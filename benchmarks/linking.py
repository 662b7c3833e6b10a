"""The figures of learnt linking in docs/ontology.md. This trains five times, and needs the `train` extra.

python benchmarks/linking.py [--errors]
"""

import argparse

from hilum.findings.training.shipped import shipped_trainer
from hilum.findings.training.validation import choose_threshold, cross_validate, summary


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--errors", action="store_true", help="list the wrong links")
    options = parser.parse_args()
    trials = cross_validate(shipped_trainer(options.seed))
    threshold = choose_threshold(trials)
    print(summary(trials, threshold))
    if options.errors:
        for example, target, similarity, is_right, sets_threshold in trials:
            if target and similarity >= threshold and not is_right and not sets_threshold:
                print(f"{similarity:.3f} {example.phrase}: {target}, not {example.target}")


if __name__ == "__main__":
    main()
