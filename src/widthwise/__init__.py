"""Classifiers learned from distances alone, with a certified error rate."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from widthwise._memory import TooLargeError as TooLargeError
    from widthwise.certificates.certificate import Certificate as Certificate
    from widthwise.certificates.holdout import certify as certify
    from widthwise.certificates.labelling import certify_labelling as certify_labelling
    from widthwise.certificates.methods import NotApplicableError as NotApplicableError
    from widthwise.files.distances import read_distances as read_distances
    from widthwise.files.errors import FileFormatError as FileFormatError
    from widthwise.files.items import read_items as read_items
    from widthwise.files.labels import read_labels as read_labels
    from widthwise.files.model import load as load
    from widthwise.files.model import save as save
    from widthwise.learn.certified import CertifiedClassifier as CertifiedClassifier
    from widthwise.learn.half_space import HalfSpaceClassifier as HalfSpaceClassifier
    from widthwise.learn.max_width import MaxWidthClassifier as MaxWidthClassifier
    from widthwise.learn.vote import WidthVoteClassifier as WidthVoteClassifier
    from widthwise.space.distance_space import DistanceSpace as DistanceSpace

# Names load on first use, so that `widthwise --help` imports neither scikit-learn nor Numba.
_HOMES = {
    "Certificate": "certificates.certificate",
    "CertifiedClassifier": "learn.certified",
    "DistanceSpace": "space.distance_space",
    "FileFormatError": "files.errors",
    "HalfSpaceClassifier": "learn.half_space",
    "MaxWidthClassifier": "learn.max_width",
    "NotApplicableError": "certificates.methods",
    "TooLargeError": "_memory",
    "WidthVoteClassifier": "learn.vote",
    "certify": "certificates.holdout",
    "certify_labelling": "certificates.labelling",
    "load": "files.model",
    "read_distances": "files.distances",
    "read_items": "files.items",
    "read_labels": "files.labels",
    "save": "files.model",
}
_PUBLIC_PACKAGES = ("bounds", "geometry", "report")

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    if name in _PUBLIC_PACKAGES:
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*_HOMES, *_PUBLIC_PACKAGES]
