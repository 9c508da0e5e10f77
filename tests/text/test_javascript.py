from itertools import pairwise

from toolsift.text.javascript import collation_key


def test_symbols_sort_before_digits_and_accents_after_their_letters():
    in_order = ["_a", "😀s", "1a", "acme", "Acme", "ea", "éa", "eb"]
    assert all(collation_key(first) < collation_key(second) for first, second in pairwise(in_order))
