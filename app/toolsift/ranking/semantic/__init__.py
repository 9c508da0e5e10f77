"""Ranking by meaning, with embeddings. Only `Encoder` and a download need the optional extra."""

import os

# Both libraries report on their use unless told not to, and ONNX Runtime must be told before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
