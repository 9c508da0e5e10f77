import pytest

from toolsift.secrets.redaction import masked_prose

KEY = "a1B2" * 6


@pytest.mark.parametrize(
    ("before", "secret", "after"),
    [
        ("Use ", f"sk-{KEY}", " to list them"),
        ("Use ", f"github_pat_{KEY}", ""),
        ("It's Bob's: ", "AKIA" + "A1" * 8, ""),
        ("curl -H 'Authorization: Bearer ", KEY, "' fails"),
        ("Connect to postgres://ann:", "opensesame", "@db/shop please"),
        ("Set API_KEY=", "abc", " and retry"),
        ("My password is ", "hunter22", ". Log in"),
        ("password: ", "swordfish", ""),
        ("The API key is ", KEY, ", list the fish"),
        ("with token `", KEY, "`"),
    ],
)
def test_a_secret_is_masked_and_nothing_else(before, secret, after):
    assert masked_prose(before + secret + after) == f"{before}***{after}"


@pytest.mark.parametrize(
    "text",
    [
        "Move me to the Basic plan",
        "Does it take a Bearer token?",
        "Open the issue with key: SHOP-142",
        'Store {"key": "value"}',
        "Price of this token: USDC",
        "My password is wrong, reset my password please",
        "Mail ann@example.com about https://example.com/a?page=2",
        "What are the key takeaways from 2024?",
    ],
)
def test_ordinary_words_stay(text):
    assert masked_prose(text) == text
