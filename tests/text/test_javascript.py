from toolsift.text.javascript import collation_key


def test_symbols_sort_before_digits_and_accents_after_their_letters():
    in_order = ["_a", "😀s", "1a", "acme", "Acme", "ea", "éa", "eb"]
    assert sorted(reversed(in_order), key=collation_key) == in_order
