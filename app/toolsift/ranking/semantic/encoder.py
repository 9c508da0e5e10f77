"""Runs a sentence model: tokens in, their mean out."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from toolsift.errors import ToolsiftError
from toolsift.ranking.semantic.location import ModelFiles

Vector = NDArray[np.int16]
# Vectors are whole numbers of this length. Its square is below 2**24, so a dot product in 32-bit floats is
# exact in any order, and a tool's score cannot depend on its row or on the size of the catalogue.
LENGTH = 4000
# Parts two views of one thing, whose vectors are averaged.
VIEW_BREAK = "\x1e"
_MOST_TOKENS = 256
_MOST_CHARACTERS = 4000


class Encoder:
    def __init__(self, files: ModelFiles) -> None:
        self._files = files
        try:
            import onnxruntime  # type: ignore[import-untyped,unused-ignore]
            import tokenizers  # type: ignore[import-untyped,unused-ignore]

            settings = json.loads(files.tokenizer.read_bytes()) | {"padding": None, "truncation": None}
            tokenizer: Any = tokenizers.Tokenizer.from_str(json.dumps(settings))
            self._tokenizer = tokenizer if hasattr(tokenizer, "encode") else tokenizer.compile()
            onnxruntime.disable_telemetry_events()
            options = onnxruntime.SessionOptions()
            options.log_severity_level = 4
            # Spinning threads would take the processor from the window.
            options.add_session_config_entry("session.intra_op.allow_spinning", "0")
            self._session = onnxruntime.InferenceSession(str(files.network), options, ["CPUExecutionProvider"])
        except Exception as error:  # Neither library has a base for its errors.
            raise self._unusable(error) from error
        self._inputs = [each.name for each in self._session.get_inputs()]

    def encode(self, text: str) -> Vector:
        total = np.sum([self._direction(view) for view in text.split(VIEW_BREAK, 1)], axis=0)
        vector: Vector = np.rint(total * (LENGTH / (np.linalg.norm(total) or 1))).astype(np.int16)
        return vector

    def _direction(self, text: str) -> NDArray[np.float32]:
        """One text at a time: in a batch, its vector's last bits would depend on its neighbours."""
        try:
            ids = list(self._tokenizer.encode(text[:_MOST_CHARACTERS].encode(errors="replace").decode()).ids)
            row = np.array([ids if len(ids) <= _MOST_TOKENS else [*ids[: _MOST_TOKENS - 1], ids[-1]]], np.int64)
            known = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
            output = self._session.run(None, {name: known[name] for name in self._inputs})[0][0]
        except Exception as error:
            raise self._unusable(error) from error
        mean = output.mean(axis=0) if output.ndim == 2 else output
        return np.asarray(mean / (np.linalg.norm(mean) or 1), np.float32)

    def _unusable(self, error: Exception) -> ToolsiftError:
        return ToolsiftError(f"The model in {self._files.tokenizer.parent} cannot be used: {error}")
