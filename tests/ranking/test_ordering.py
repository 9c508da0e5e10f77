import numpy as np
import pytest

from toolsift.ranking.ordering import TieOrder, best

SHAPES = {
    "distinct": lambda random, size: random.normal(size=size),
    "few values": lambda random, size: random.integers(-2, 4, size),
    "all tied": lambda random, size: np.full(size, 3),
    "none above zero": lambda random, size: -random.integers(0, 2, size),
    "sparse": lambda random, size: random.integers(1, 4, size) * (random.random(size) < 0.005),
    "a few above many ties": lambda random, size: 3 + (random.random(size) < 0.002),
    "best in the last part block": lambda random, size: np.arange(size),
    "best in one block": lambda random, size: 1 + (np.arange(size) % 128 == 5) * random.integers(1, 9, size),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("shuffled", [False, True])
def test_best_is_the_start_of_a_full_sort(shape, shuffled):
    random = np.random.default_rng(0)
    # The sizes and counts lie either side of each threshold at which `best` changes its method.
    for size in (0, 1, 20, 256, 257, 511, 512, 513, 3000):
        merit = SHAPES[shape](random, size).astype(float)
        places = random.permutation(size).astype(float) if shuffled else None
        kept = merit.copy()
        full = sorted(np.flatnonzero(merit > 0), key=lambda slot: (-merit[slot], places[slot] if shuffled else slot))
        for count in (1, 12, 64, 65, 300, 5000):
            assert best(merit, count, TieOrder(places)).tolist() == full[:count], (size, count)
        assert np.array_equal(merit, kept)
