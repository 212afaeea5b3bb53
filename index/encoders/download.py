"""A model's files, from the Hugging Face cache or the hub."""

import logging
import os
from pathlib import Path

from index.encoders.base import OFFLINE_REMEDY
from knowledge.problems import SeenitError

log = logging.getLogger(__name__)


def _cached(repository: str, name: str) -> Path | None:
    """Looks where huggingface_hub keeps files, since importing it would add a third to a cold start."""
    home = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "huggingface"
    cache = Path(os.environ.get("HF_HUB_CACHE") or Path(home) / "hub").expanduser()
    folder = cache / f"models--{repository.replace('/', '--')}"
    try:
        file = folder / "snapshots" / (folder / "refs" / "main").read_text().strip() / name
    except OSError:
        return None
    return file if file.is_file() else None


def model_file(repository: str, name: str) -> Path:
    """Downloads it on first use, with a progress bar on standard error."""
    if cached := _cached(repository, name):
        return cached
    from huggingface_hub import hf_hub_download

    log.warning("Downloading %s of the model %s. This happens once.", name, repository)
    try:
        return Path(hf_hub_download(repository, name))
    except Exception as problem:  # the hub's client passes on the errors of whichever HTTP library it uses
        cause = (str(problem).strip().splitlines() or [type(problem).__name__])[0]
        raise SeenitError(
            f"Cannot download {name} from huggingface.co/{repository}: {cause}\n{OFFLINE_REMEDY}"
        ) from problem
