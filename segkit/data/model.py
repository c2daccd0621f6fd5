"""A trained model, and its file: JSON with a format version and a checksum."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import attrs
from attrs.validators import deep_iterable, instance_of, optional

from segkit.errors import InputError
from segkit.io.safe_write import check_target, write_atomically
from segkit.io.source import Source
from segkit.version import __version__

FORMAT = "segkit-model"
FORMAT_VERSION = 2

_RECORDS = deep_iterable(instance_of(dict), instance_of(list))


@attrs.frozen(eq=False, kw_only=True, slots=False)
class Model:
    """What `segkit.train` learned, as plain data.

    Attributes:
        segmenter: Its name and parameters in training.
        priors: Those used in training, which are the model's defaults.
        features: Likewise.
        feature_versions: The `version` of each feature, by name. Format 1 has none, and all of
            its features are of version 1.
        reference: The name of the marks that it learned from.
        trained_on: Each training meeting's `id`, `utterances` and `sketch`, a few hashes by
            which `evaluate` knows it again.
        state: Whatever the segmenter's `fit` returned.
        version: The release that trained it.
        source: The file that it was loaded from, if any.
    """

    segmenter: Mapping[str, Any] = attrs.field(validator=instance_of(dict))
    priors: list[dict[str, Any]] = attrs.field(validator=_RECORDS, repr=False)
    features: list[dict[str, Any]] = attrs.field(validator=_RECORDS, repr=False)
    feature_versions: Mapping[str, int] | None = attrs.field(
        default=None, validator=optional(instance_of(dict)), repr=False
    )
    reference: str
    trained_on: list[dict[str, Any]] = attrs.field(validator=_RECORDS, repr=False)
    state: Mapping[str, Any] = attrs.field(validator=instance_of(dict), repr=False)
    version: str = __version__
    source: str = ""

    @cached_property
    def checksum(self) -> str:
        """The SHA-256 of the contents, as JSON with sorted keys."""
        canonical = json.dumps(self._contents(), sort_keys=True, allow_nan=False)
        return hashlib.sha256(canonical.encode()).hexdigest()

    def _contents(self) -> dict[str, Any]:
        names = (field.name for field in attrs.fields(Model))
        values = {name: getattr(self, name) for name in names if name != "source"}
        return {name: value for name, value in values.items() if value is not None}

    def version_of(self, feature: str) -> int:
        """The version of a feature that the model was trained on."""
        return (self.feature_versions or {}).get(feature, 1)

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the model atomically. An existing file is replaced only with `force`."""
        check_target(Path(path), force=force)
        header = {"format": FORMAT, "format_version": FORMAT_VERSION, "checksum": self.checksum}
        write_atomically(
            Path(path), json.dumps(header | self._contents(), separators=(",", ":")) + "\n"
        )

    @staticmethod
    def load(path: str | os.PathLike[str], *, verify: bool = True) -> Model:
        """Read a model file. Nothing in it is run. Without `verify`, its checksum is trusted."""
        source = Source.from_path(path)
        return _parsed(source.data, source.name, verify)


@lru_cache(maxsize=4)
def _parsed(data: bytes, name: str, verify: bool) -> Model:
    source = Source.from_bytes(data, name)
    try:
        fields = source.json
    except InputError:
        raise source.error("is damaged, or is not a segkit model file") from None
    if not isinstance(fields, dict) or fields.pop("format", None) != FORMAT:
        raise source.error("is not a segkit model file")
    version, checksum = fields.pop("format_version", None), fields.pop("checksum", None)
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise source.error(
            f"is a model of the newer format {version}, not {FORMAT_VERSION}: upgrade segkit"
        )
    try:
        model = Model(**fields, source=name)
        if not verify:
            vars(model)["checksum"] = checksum
        if version in (1, FORMAT_VERSION) and model.checksum == checksum:
            return model
    except (TypeError, ValueError):
        pass
    raise source.error("is damaged: its contents do not match its checksum")
