"""Sort DNA reads into three families by edit distance, and answer only where the error is certified low."""

import random

from widthwise import CertifiedClassifier, WidthVoteClassifier

chance = random.Random(0)


def mutated(sequence: str, rate: float) -> str:
    """Each base may be lost, changed or followed by a stray one."""
    faults = ([base, "", chance.choice("ACGT"), base + chance.choice("ACGT")] for base in sequence)
    return "".join(chance.choices(options, [1 - rate, *[rate / 3] * 3])[0] for options in faults)


ancestor = "".join(chance.choices("ACGT", k=60))
families = {name: mutated(ancestor, 0.15) for name in ("alpha", "beta", "gamma")}
labels = chance.choices(list(families), k=2000)
reads = [mutated(families[label], 0.6) for label in labels]

model = CertifiedClassifier(WidthVoteClassifier("levenshtein", max_prototypes=100)).fit(reads, labels)
print(model.certificate())
print(model.sure_width(target_error=0.05) or "No width is certified to keep the error within 5%.")
print(*model.explain([mutated(families["beta"], 0.6)], top=3))
