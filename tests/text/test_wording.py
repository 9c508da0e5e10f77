from toolsift.text.wording import joined, number, ordinal, printable, roughly, shortened


def test_ordinals():
    assert " ".join(map(ordinal, (1, 2, 3, 4, 11, 12, 13, 21, 112, 1003))) == (
        "1st 2nd 3rd 4th 11th 12th 13th 21st 112th 1,003rd"
    )


def test_numbers():
    assert list(map(number, (3.0, -2, 0.126, -0.0, float("inf")))) == ["3", "−2", "0.13", "0", "∞"]
    assert [number(value, signed=True) for value in (1, 0, -1)] == ["+1", "0", "−1"]


def test_estimates():
    assert " ".join(map(roughly, (999, 1000, 3940, 9990, 28_400, 999_900))) == "≈999 ≈1.0k ≈3.9k ≈10k ≈28k ≈1.0M"


def test_lists():
    assert [joined("abcde"[:count], most=3) for count in (0, 1, 3, 5)] == ["", "a", "a, b and c", "a, b and 3 more"]


def test_shortening_makes_one_line_and_shows_the_cut():
    assert shortened(" one\n two ", 7) == "one two"
    assert shortened("one two three", 7) == "one tw…"
    assert shortened(" " * 100 + "one" + " " * 100 + "two three", 7) == "one tw…"


def test_only_control_characters_are_escaped():
    assert printable("é[b]\x1b\n\u202e") == r"é[b]\x1b\n\u202e"
    assert printable("a\r\nb", keep_lines=True) == "a\\r\nb"
