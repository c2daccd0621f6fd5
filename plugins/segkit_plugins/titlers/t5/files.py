"""Finds the base model. This is the only code of `t5` that uses the network."""

import sys
from pathlib import Path

import segkit

MODEL = "google/flan-t5-base"
# The adapter fits only these weights.
_REVISION = "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2"
_FILES = ("config.json", "tokenizer.json", "model.safetensors")


def check_folder(model: str) -> None:
    """Refuse a name that is neither the hub's model nor a folder with its files."""
    folder = Path(model).expanduser()
    if model == MODEL:
        return
    if not folder.is_dir():
        raise ValueError(f"{model}: no such folder; model must be {MODEL} or a copy of it")
    if missing := [name for name in _FILES if not (folder / name).is_file()]:
        raise ValueError(f"{model}: holds no {missing[0]}; it must be a copy of {MODEL}")


def folder_of(model: str) -> Path:
    """The folder with the model's files. They are downloaded only if they are not in the cache."""
    if model != MODEL:
        return Path(model).expanduser()
    from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache

    paths = [try_to_load_from_cache(MODEL, name, revision=_REVISION) for name in _FILES]
    if not all(isinstance(path, str) for path in paths):
        print(
            f"segkit: downloading {MODEL} (990 MB) from Hugging Face into "
            f"{constants.HF_HUB_CACHE}. This happens once, and no transcript is sent.",
            file=sys.stderr,
        )
        try:
            paths = [hf_hub_download(MODEL, name, revision=_REVISION) for name in _FILES]
        except Exception as error:  # The client's errors have no common base.
            cause = str(error).strip().partition("\n")[0]
            raise segkit.OptionError(
                f"{MODEL} cannot be downloaded. Without a network, copy it into a folder and use "
                f"t5:model=FOLDER. The cause was: {cause}"
            ) from None
    return Path(str(paths[0])).parent
