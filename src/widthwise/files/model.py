"""The model file: a zip of `model.json` and numbered `.npy` arrays. It is data, never a pickle."""

import json
import lzma
import os
import zipfile
import zlib
from tokenize import TokenError
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from widthwise._memory import TooLargeError, require_memory
from widthwise.files.errors import FileFormatError
from widthwise.files.model_codec import Decoder, Encoder, MetricNeededError
from widthwise.files.output import whole_file
from widthwise.learn.base import Certifiable, Learner

FORMAT = "widthwise model"
VERSION = 1
_MANIFEST = "model.json"
_DAMAGE = (
    zipfile.BadZipFile,
    lzma.LZMAError,
    zlib.error,
    TokenError,
    AttributeError,
    EOFError,
    LookupError,
    MemoryError,
    OSError,
    OverflowError,
    RuntimeError,
    TypeError,
    ValueError,
)


def save(model: Any, path: str | os.PathLike[str]) -> None:
    """Write a fitted widthwise learner, bare or in a `CertifiedClassifier`, with its certificates.

    The file holds the prototypes, not the training set. It appears whole or not at all.
    """
    write_model(model, path, {})


def load(path: str | os.PathLike[str], metric: Any = None) -> Any:
    """Read what `save` wrote. `metric` is the model's metric, if that was a function.

    A closed model predicts without its space. Passing the space as `metric` lets it be refitted too.
    """
    model = read_model(path, metric)[0]
    if metric is not None and model.metric != metric:
        raise ValueError(
            f"This model's metric is {model.metric!r}, and cannot be changed. `metric` is for giving back a "
            "function, or a closed model's space."
        )
    return model


def write_model(model: Any, path: str | os.PathLike[str], job: dict[str, Any]) -> None:
    """`save`, with what the command line has to remember of the job."""
    learner = getattr(model, "estimator", model)
    if not (isinstance(model, Certifiable) and isinstance(learner, Learner)):
        raise TypeError(f"Only widthwise's own learners can be saved, not a {type(learner).__name__}.")
    check_is_fitted(model)
    # A wrapper fits a copy of its learner, and so of a callable object.
    fitted: Any = getattr(model, "estimator_", learner)
    encoder = Encoder([learner.metric, fitted.metric])
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "model": encoder.encode(model),
        "job": encoder.encode(job),
    }
    with whole_file(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_MANIFEST), json.dumps(manifest), zipfile.ZIP_DEFLATED)
        for number, array in enumerate(encoder.arrays):
            with archive.open(f"{number}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def read_model(path: str | os.PathLike[str], metric: Any = None) -> tuple[Any, dict[str, Any]]:
    """The model and the job that `write_model` was given."""
    name = os.fspath(path)
    with open(path, "rb") as file:  # noqa: PTH123
        try:
            with zipfile.ZipFile(file) as archive:
                return _read_archive(archive, name, metric)
        except (FileFormatError, MetricNeededError, TooLargeError):
            raise
        except _DAMAGE as error:
            raise FileFormatError(f"{name} is not a widthwise model, or is truncated or damaged.") from error


def _read_archive(archive: zipfile.ZipFile, name: str, metric: Any) -> tuple[Any, dict[str, Any]]:
    require_memory(sum(member.file_size for member in archive.infolist()), f"Unpacking {name}")
    if (damaged := archive.testzip()) is not None:  # Nothing is parsed before its checksum has passed.
        raise zipfile.BadZipFile(damaged)
    manifest = json.loads(archive.read(_MANIFEST))
    if manifest["format"] != FORMAT:
        raise ValueError(manifest["format"])
    if manifest["version"] > VERSION:
        raise FileFormatError(
            f"{name} was saved by a newer widthwise, in format version {manifest['version']}; this one reads "
            f"up to version {VERSION}. Upgrade widthwise."
        )
    arrays = []
    for number in range(len(archive.infolist()) - 1):
        with archive.open(f"{number}.npy") as member:
            arrays.append(np.lib.format.read_array(member, allow_pickle=False))
    decoder = Decoder(metric, arrays)
    model = decoder.decode(manifest["model"])
    check_is_fitted(model)
    return model, decoder.decode(manifest["job"])
