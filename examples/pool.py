"""Label 600 of 1,797 images, and bound how many of the other 1,197 the model gets wrong."""

import numpy as np
from sklearn.datasets import load_digits

from widthwise import CertifiedClassifier, DistanceSpace, WidthVoteClassifier

images, digits = load_digits(return_X_y=True)
space = DistanceSpace.from_items(images, "euclidean")

# The certificate needs the labelled items to be drawn at random.
labelled, rest = np.split(np.random.default_rng().permutation(space.ids), [600])
model = CertifiedClassifier(WidthVoteClassifier(space)).fit(labelled, digits[labelled])

print(model.certificate("pool"))
print(f"In fact {np.sum(model.predict(rest) != digits[rest])} are wrong.")
