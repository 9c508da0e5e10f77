"""`python -m tests.cost.calibrate` refits the estimate and recounts its checks. It needs the `calibration` extra."""

from importlib.metadata import version
from importlib.resources import files

import numpy as np

from tests.benchmarks.measure import data_file
from tests.cost.recorded import FITTED_SENTENCES, SENTENCES, TOOLKITS
from toolsift.catalogue.loading import load_catalogue
from toolsift.catalogue.tokens import WEIGHTS, estimate, features
from toolsift.cli.output import print_table
from toolsift.io.json_text import compact

_VOCABULARY = "tekken_240911.json"
# So that a few sentences are heard among thousands of tools.
_SENTENCE_REPEATS = 20


def definitions(*path: str) -> list[str]:
    return [compact(tool.definition) for tool in load_catalogue([data_file(*path)])]


def fitted(texts: list[str], counts: list[int]) -> tuple[float, ...]:
    """Least squares, scaled so that the few huge tools do not decide it."""
    width = len(features("é"))
    rows = np.array([(*row, *[0] * (width - len(row))) for row in map(features, texts)])
    scale = np.sqrt(counts)
    weights, *_ = np.linalg.lstsq(rows / scale[:, None], scale)
    return tuple(round(float(weight), 3) for weight in weights)


def main() -> None:
    try:
        from mistral_common.tokens.tokenizers.tekken import Tekkenizer
    except ImportError:
        raise SystemExit("This needs a tokenizer: pip install -e '.[calibration]'") from None
    tokenizer = Tekkenizer.from_file(str(files("mistral_common") / "data" / _VOCABULARY))

    def count(text: str) -> int:
        return len(tokenizer.encode(text, bos=False, eos=False))

    large = definitions("large", "tools.json")
    training = [*large, *FITTED_SENTENCES * _SENTENCE_REPEATS]
    print(f"Tekken ({_VOCABULARY}) from mistral-common {version('mistral-common')}")
    print(f"Refitted: {fitted(training, [*map(count, training)])}\nIn use:   {WEIGHTS}\n")
    groups = {"large (fitted)": large} | {name: definitions("composio", f"{name}.json") for name in TOOLKITS}
    rows = []
    for name, texts in (groups | {name: [text] for name, (text, _) in SENTENCES.items()}).items():
        real, ours = np.array([*map(count, texts)]), np.array([*map(estimate, texts)])
        whole, each = ours.sum() / real.sum() - 1, np.quantile(abs(ours / real - 1), 0.95)
        rows.append((name, f"{real.sum():,}", f"{ours.sum():,}", f"{whole:+.1%}", f"{each:.0%}"))
    print_table(("Text", "Real", "Estimate", "Error", "95% within"), rows, right=("Real", "Estimate", "Error"))


if __name__ == "__main__":
    main()
