"""Finds a model's files. This is the only code that uses the network, and it sees no transcript."""

import re
from pathlib import Path

import segkit


def model_file(model: str, name: str, revision: str | None) -> Path:
    """The file `name` in a model's folder or, if there is no such folder, on Hugging Face.

    A file is downloaded only if it is not in the cache.
    """
    folder = Path(model).expanduser()
    if folder.is_dir():
        if revision is not None:
            raise segkit.OptionError(f"{model}: is a folder, so it has no revision")
        for path in (folder / name, folder / Path(name).name):
            if path.is_file():
                return path
        raise segkit.OptionError(f"{model}: holds no {name}")
    # A mistyped path must not be sent to Hugging Face as the name of a model.
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", model) or folder.parent.is_dir():
        raise segkit.OptionError(f"{model}: no such folder (a hub model is named owner/model)")
    return _from_hub(model, name, revision)


def _from_hub(model: str, name: str, revision: str | None) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(model, name, revision=revision)
        if isinstance(cached, str):
            return Path(cached)
        return Path(hf_hub_download(model, name, revision=revision))
    except Exception as error:  # The client's errors have no common base.
        cause = str(error).strip().partition("\n")[0]
        raise segkit.OptionError(f"{model}: cannot fetch {name} from the hub: {cause}") from None
