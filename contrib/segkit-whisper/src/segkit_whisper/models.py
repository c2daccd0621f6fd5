"""Finds a model's folder. This is the only code that uses the network, and it sees no recording."""

import re
from contextlib import suppress
from pathlib import Path

import segkit
from segkit_whisper.notes import say

# Without the tokenizer, faster-whisper would silently fetch one.
_NEEDED = ("model.bin", "config.json", "tokenizer.json", "vocabulary.*")
_FILES = [*_NEEDED, "preprocessor_config.json"]
_CONVERT = "faster-whisper needs a model that ct2-transformers-converter has converted"


def identity(model: str) -> str:
    """What tells this model from another, without the network and without reading it."""
    weights = Path(model).expanduser() / "model.bin"
    if not weights.is_file():
        return model
    return f"{weights.resolve()} {weights.stat().st_size} {weights.stat().st_mtime_ns}"


def folder_of(model: str) -> Path:
    """The model's own folder, or else its copy from Hugging Face, which is fetched only once."""
    # It has no public table of sizes, and its own download tells neither size nor progress.
    from faster_whisper.utils import _MODELS

    folder = Path(model).expanduser()
    if model in _MODELS and not (folder / "model.bin").is_file():
        return _from_hub(_MODELS[model])
    if folder.is_dir():
        if missing := _missing(folder):
            raise segkit.OptionError(f"{model}: holds no {missing}; {_CONVERT}")
        return folder
    # A mistyped path must not be sent to Hugging Face as the name of a model.
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", model) or folder.parent.is_dir():
        raise segkit.OptionError(
            f"the model {model!r} is neither a folder, nor owner/model on Hugging Face, "
            f"nor one of {', '.join(_MODELS)}"
        )
    return _from_hub(model)


def _missing(folder: Path) -> str | None:
    return next((name for name in _NEEDED if not any(folder.glob(name))), None)


def _from_hub(name: str) -> Path:
    import huggingface_hub as hub

    with suppress(OSError, ValueError):
        folder = Path(hub.snapshot_download(name, allow_patterns=_FILES, local_files_only=True))
        if not _missing(folder):  # An interrupted download leaves only some of the files.
            return folder
    try:
        with hub.utils.disable_progress_bars():  # type: ignore[attr-defined]
            files = hub.snapshot_download(name, allow_patterns=_FILES, dry_run=True)
        for needed in _NEEDED:
            if not any(Path(file.filename).match(needed) for file in files):
                raise ValueError(f"it has no {needed}; {_CONVERT}")
        size = sum(file.file_size or 0 for file in files if file.will_download)
        say(
            f"downloading the speech model {name} ({size / 1e6:,.0f} MB) from Hugging Face to "
            f"{hub.constants.HF_HUB_CACHE}. This happens once, and your recording is not sent"
        )
        return Path(hub.snapshot_download(name, allow_patterns=_FILES))
    except Exception as error:  # The client's errors have no common base.
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise segkit.OptionError(
            f"cannot download the speech model {name}: {cause}. "
            "To use one on this machine, add --reader recording:model=FOLDER"
        ) from None
