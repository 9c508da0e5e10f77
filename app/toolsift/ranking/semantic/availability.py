"""Where an embedding model's files are, whether a profile can rank yet, and the download of what it lacks."""

import io
import os
import re
import sys
import threading
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from toolsift.errors import ToolsiftError
from toolsift.ranking.profile import MeaningRules, Profile

MODEL_VARIABLE = "TOOLSIFT_EMBEDDING_MODEL"
TOKENIZER = "tokenizer.json"
NETWORKS = ("onnx/model.onnx", "model.onnx")
HOW_TO_GET_EXTRA = 'Ranking by meaning needs the semantic extra. Install it with: pip install "toolsift[semantic]"'
_PACKAGES = ("onnxruntime", "tokenizers", "huggingface_hub")
_MEGABYTES = {"Xenova/all-MiniLM-L6-v2": 90}


class ModelFiles(NamedTuple):
    """The two files of a model that is on this computer."""

    tokenizer: Path
    network: Path

    @property
    def identity(self) -> str:
        """Changes when the files do, so that no vector outlives the model that made it."""
        return "\n".join(f"{path.resolve()} {path.stat().st_size} {path.stat().st_mtime_ns}" for path in self)


def model_of(rules: MeaningRules) -> str:
    return os.environ.get(MODEL_VARIABLE) or rules.model


def is_folder(model: str) -> bool:
    return not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", model) or os.path.isdir(model)  # noqa: PTH112 (never raises)


def hub_cache() -> Path:
    """Hugging Face's own cache, so that a model that another program fetched is not fetched again."""
    user_cache = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    home = os.environ.get("HF_HOME") or f"{user_cache}/huggingface"
    return Path(os.path.expandvars(os.environ.get("HF_HUB_CACHE") or f"{home}/hub")).expanduser()


def files_of(model: str) -> ModelFiles | None:
    """None if they are not on disk. Finding out imports nothing heavy and asks no server."""
    try:
        folder = Path(model).expanduser() if is_folder(model) else _snapshot(model)
        network = next((folder / name for name in NETWORKS if (folder / name).is_file()), None)
        return ModelFiles(folder / TOKENIZER, network) if network and (folder / TOKENIZER).is_file() else None
    except (OSError, ValueError, RuntimeError):
        return None


def _snapshot(model: str) -> Path:
    root = hub_cache() / f"models--{model.replace('/', '--')}"
    return root / "snapshots" / (root / "refs" / "main").read_text(encoding="utf-8").strip()


def has_extra() -> bool:
    return all(sys.modules.get(name) or find_spec(name) for name in _PACKAGES)


def is_ready(profile: Profile) -> bool:
    return profile.meaning is None or (has_extra() and files_of(model_of(profile.meaning)) is not None)


def describe_download(profile: Profile) -> str:
    """A phrase, to follow "Download"."""
    return _described(model_of(profile.meaning)) if profile.meaning else ""


def download(profile: Profile, progress: Callable[[float], None]) -> None:
    """Blocks until the model is on disk. `progress` hears the share that is done, from 0 to 1."""
    if profile.meaning:
        _downloaded_files(model_of(profile.meaning), progress)
    progress(1.0)


def obtain(model: str, may_download: bool) -> ModelFiles:
    """The model's files. A download that is needed is announced on standard error, or refused."""
    if has_extra() and not is_folder(model) and files_of(model) is None:
        if not may_download:
            raise ToolsiftError(f"The model {model} has not been downloaded yet.")
        print(f"Downloading {_described(model)}, once, because this profile ranks by meaning.", file=sys.stderr)
    return _downloaded_files(model, lambda _: None)


def _described(model: str) -> str:
    if is_folder(model):
        return f"the model in the folder {model}"
    host = urlsplit(os.environ.get("HF_ENDPOINT", "")).hostname or "huggingface.co"
    size = f"about {_MEGABYTES[model]} MB" if model in _MEGABYTES else "usually 100 to 500 MB"
    return f"the model {model} from {host} ({size})"


def _downloaded_files(model: str, progress: Callable[[float], None]) -> ModelFiles:
    if not has_extra():
        raise ToolsiftError(HOW_TO_GET_EXTRA)
    if files_of(model) is None and not is_folder(model):
        _download_from_hub(model, progress)
    if files := files_of(model):
        return files
    raise ToolsiftError(f"There is no model in {model}: it should hold {TOKENIZER}, and {' or '.join(NETWORKS)}.")


def _download_from_hub(model: str, progress: Callable[[float], None]) -> None:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError
    from tqdm import tqdm  # type: ignore[import-untyped,unused-ignore]

    def fetch(name: str, report: Callable[[float], None]) -> None:
        class ProgressBar(tqdm):  # type: ignore[misc,type-arg,unused-ignore]
            """Stands in for the download's progress bar: it prints nothing, and reports the share that is done."""

            def __init__(self, *_: Any, total: int | None = None, initial: int = 0, **__: Any) -> None:
                super().__init__(total=total, initial=initial, file=io.StringIO())

            def update(self, n: float | None = 1) -> None:
                self.n += n or 0
                if self.total:
                    report(min(self.n / self.total, 1.0))

        # Its own lock needs a helper process, which on macOS would be a second copy of a frozen program.
        ProgressBar.set_lock(threading.RLock())
        hf_hub_download(model, name, cache_dir=hub_cache(), tqdm_class=ProgressBar)

    try:
        fetch(TOKENIZER, lambda _: None)
        try:
            fetch(NETWORKS[0], progress)
        except EntryNotFoundError:
            fetch(NETWORKS[1], progress)
    except Exception as error:  # The client's errors have no common base.
        cause = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
        raise ToolsiftError(
            f"Could not download {_described(model)}: {cause}. "
            f"To use a copy, set {MODEL_VARIABLE} to a folder that holds {TOKENIZER} and {NETWORKS[0]}."
        ) from error
