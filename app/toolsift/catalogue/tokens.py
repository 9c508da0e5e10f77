"""An estimate of a text's tokens that needs no tokenizer."""


def estimate(text: str) -> int:
    return -(-len(text) // 4)
