"""The little English that advice needs, whatever the host makes of it."""

import re

from toolsift.ranking.analysis import stemmer

WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


DETERMINERS = word_set("a an the my our your his her their its this that these those all any each every some me")
FUNCTION_WORDS = DETERMINERS | word_set(
    "i we you he she it they us him them mine ours myself what which who whom whose when where why how whether "
    "am is are was were be been being do does did done have has had having can could may might must shall should "
    "will would not no nor and or but if then than so as because while until unless also too very just only "
    "of in on at to for from by with without within into onto about over under between through across via per "
    "after before during since against among around along up down out off back again here there now yet still "
    "such both either other another more most much many few less same own please thanks hi hello let lets like "
    "want wants need needs help tell give know try go use using used something anything everything someone "
    "one ones two three four five six seven eight nine ten last next first today yesterday tomorrow "
    "named called titled saying currently ever already don doesn didn isn aren won ll ve re"
)
# These end a phrase and change its meaning, as in "money back".
PARTICLES = word_set("back off")
# Alone, these could be said of any tool.
VAGUE = word_set(
    "word words item items thing things stuff name names id ids value values detail details info information data "
    "type types kind way new current available specific given existing result results"
)
PRAISE = word_set(
    "best better good great greatest top perfect ideal excellent amazing awesome powerful fast faster fastest "
    "quick quickly easy easiest easily reliable accurate official recommended preferred always ultimate superior "
    "appropriate suitable proper"
)


def root(word: str) -> str:
    """What the forms of a word have in common."""
    return stemmer("snowball-3")(word.lower())


def name_words(name: str) -> list[str]:
    """A name's words as a person reads them, whatever separates them."""
    return WORD.findall(_HUMP.sub(" ", name))


def by_root(words: list[str]) -> dict[str, str]:
    """The first form of each word."""
    return {root(word): word for word in reversed(dict.fromkeys(words))}
