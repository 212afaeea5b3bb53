"""A model's files, from the Hugging Face cache or the hub."""

import logging
from pathlib import Path

from index.encoders.base import OFFLINE_REMEDY
from knowledge.problems import SeenitError

log = logging.getLogger(__name__)

# Stored vectors and the fitted weights hold for these very files. A new revision needs a new encoder id.
REVISIONS = {"Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9"}


def model_file(repository: str, name: str) -> Path:
    """Downloads it on first use, with a progress bar on standard error."""
    from huggingface_hub.constants import HF_HUB_CACHE

    revision = REVISIONS.get(repository, "main")
    # A pinned file has a fixed place in the cache. Asking `hf_hub_download` for it adds 0.15 s to a cold start.
    pinned = Path(HF_HUB_CACHE, f"models--{repository.replace('/', '--')}", "snapshots", revision, name)
    if pinned.is_file():
        return pinned
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        # For a model that is not pinned, `hf_hub_download` would ask the hub at each start, and take newer weights.
        if isinstance(cached := try_to_load_from_cache(repository, name, revision=revision), str):
            return Path(cached)
        log.warning("Downloading %s of the model %s. This happens once.", name, repository)
        return Path(hf_hub_download(repository, name, revision=revision))
    except Exception as problem:  # the hub's client passes on the errors of whichever HTTP library it uses
        cause = (str(problem).strip().splitlines() or [type(problem).__name__])[0]
        raise SeenitError(
            f"Cannot download {name} from huggingface.co/{repository}: {cause}\n{OFFLINE_REMEDY}"
        ) from problem
