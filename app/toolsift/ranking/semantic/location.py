"""Where a model's files are. Finding out imports nothing heavy and asks no server."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from toolsift.ranking.profile import MeaningRules

MODEL_VARIABLE = "TOOLSIFT_EMBEDDING_MODEL"
TOKENIZER = "tokenizer.json"
NETWORKS = ("onnx/model.onnx", "model.onnx")


class ModelFiles(NamedTuple):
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
    get = os.environ.get
    home = get("HF_HOME") or f"{get('XDG_CACHE_HOME') or '~/.cache'}/huggingface"
    return Path(get("HF_HUB_CACHE") or f"{home}/hub").expanduser()


def files_of(model: str) -> ModelFiles | None:
    try:
        folder = Path(model).expanduser() if is_folder(model) else _snapshot(model)
        network = next((folder / name for name in NETWORKS if (folder / name).is_file()), None)
        return ModelFiles(folder / TOKENIZER, network) if network and (folder / TOKENIZER).is_file() else None
    except (OSError, ValueError, RuntimeError):
        return None


def _snapshot(model: str) -> Path:
    root = hub_cache() / f"models--{model.replace('/', '--')}"
    return root / "snapshots" / (root / "refs" / "main").read_text(encoding="utf-8").strip()
