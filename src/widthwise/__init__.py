"""Classifiers learned from distances alone, with a certified error rate."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from widthwise.certificates.certificate import Certificate as Certificate
    from widthwise.certificates.holdout import certify as certify
    from widthwise.learn.certified import CertifiedClassifier as CertifiedClassifier
    from widthwise.learn.half_space import HalfSpaceClassifier as HalfSpaceClassifier
    from widthwise.space.distance_space import DistanceSpace as DistanceSpace

# Names load on first use, so that `widthwise --help` imports neither scikit-learn nor Numba.
_HOMES = {
    "Certificate": "certificates.certificate",
    "CertifiedClassifier": "learn.certified",
    "DistanceSpace": "space.distance_space",
    "HalfSpaceClassifier": "learn.half_space",
    "certify": "certificates.holdout",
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
