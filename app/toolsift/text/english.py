"""English as a person reads it: words, names, sentences and clauses. How hosts split text is in ranking/analysis.py."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache

from toolsift.text.diff import Span


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


WORD = re.compile(r"[^\W_]+")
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
# Alone, these could be said of any tool.
VAGUE = word_set(
    "word words item items thing things stuff name names id ids value values detail details info information data "
    "type types kind way new current available specific given existing result results"
)
DATE_WORDS = word_set(
    "january february march april june july august september october november december monday tuesday wednesday "
    "thursday friday saturday sunday morning afternoon evening night tonight noon midnight day days week weeks weekend "
    "month months quarter year years spring summer autumn winter ago past"
)
PRAISE = word_set(
    "best better good great greatest top perfect ideal excellent amazing awesome powerful fast faster fastest "
    "quick quickly easy easiest easily reliable accurate official recommended preferred always ultimate superior "
    "appropriate suitable proper"
)

# Uncountable, or with a plural that no rule gives.
_WITHOUT_NUMBER = word_set(
    "data metadata info information content history media text json html code access health usage memory news series "
    "people person child children staff feedback progress storage traffic weather help mail work alias caches self "
    "music money advice accommodation compliance coverage equipment evidence guidance knowledge research software"
)
_VOWEL_SOUND = re.compile(r"[aei]|o(?!ne)|u(?!s|ni|r[il])")
_CHARACTERS_JUDGED = 400
_MOST_OTHER_LETTERS = 0.2
# Common in other languages of the Latin script, and rare in English text about software.
_FOREIGN = word_set(
    "der das und ein eine einen einer eines für mit von zu den dem nicht ist wird oder aus nach zum zur alle "
    "le la les des du une et pour dans avec sur est qui aux un de el los las una para por con del que en "
    "um uma não dos da il di che della gli het een van voor och att av ett på för til og yang dan untuk "
    "dengan dari ve bir için się dla na của và các"
)
_ENGLISH = FUNCTION_WORDS - word_set("a i in an do no me on so as was will also per via am her ve re")

_CASE_CHANGE = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# A stop before a space, but not in "e.g.", or a line break, unless the next line goes on in lower case.
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?](?=\s)|\n[ \t\r]*(?![ \t\ra-z])")
_REFUSAL = re.compile(
    r"\b(?:not\s+(?:(?:meant|intended|suitable|used|to\s+be\s+used)\s+)?for"
    r"|(?:do\s+not|don['’]t|never)\s+(?:use|call)|(?:should|must)\s+not\s+be\s+used"
    r"|(?:does\s+not|doesn['’]t|cannot|can['’]t)\s+(?:support|handle|cover|work|include|return|list|search)"
    r"|unlike)\b",
    re.IGNORECASE,
)
_REFERRAL = re.compile(
    r"\b(?:use|see|call|try|prefer)\b[^;]{1,80}?\binstead\b(?!\s+of)|\binstead,?\s+(?:use|call)\b"
    r"|\bsee\s+(?:also\s+)?[`'\"]?[a-z0-9]+_\w"
    r"|^(?:for|to)\b[^;]{1,120}?\b(?:use|see|call)\s+(?:the\s+)?[`'\"]?[a-z0-9]+_\w",
    re.IGNORECASE,
)
# Every match of the two patterns above holds one of these, which are much faster to look for.
_EXCLUSION_HINT = re.compile(r"not|n['’]t|never|unlike|instead|see|use|call")


@cache
def _stemmer() -> Callable[[str], str]:
    from Stemmer import Stemmer

    stem_word: Callable[[str], str] = Stemmer("english", 0).stemWord
    return stem_word


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """What the forms of a word have in common, in lower case."""
    return _stemmer()(word.lower())


def other_number(noun: str) -> str:
    """The plural of a singular noun in lower case, or the reverse. Empty where that is in doubt, as for an acronym."""
    if len(noun) < 4 or not (noun.isascii() and noun.isalpha()) or noun in _WITHOUT_NUMBER or noun in FUNCTION_WORDS:
        return ""
    if noun.endswith(("ss", "us", "is", "ing", "ed", "ly", "ics", "ility")):
        return ""
    if noun.endswith("ies"):
        return noun[:-3] + "y"
    if noun.endswith("s"):
        return noun[:-2] if noun.endswith(("sses", "shes", "ches", "xes", "uses")) else noun[:-1]
    if noun[-1] == "y" and noun[-2] not in "aeiou":
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("sh", "ch", "x")) else "s")


def is_plural(word: str) -> bool:
    """Of a noun in lower case, or a phrase that ends in one."""
    return word.endswith("s") and not word.endswith(("ss", "us", "is"))


def with_article(phrase: str) -> str:
    """A noun phrase in lower case, after "a" or "an" if it is of one thing that can be counted."""
    noun = phrase.rpartition(" ")[2]
    if noun in _WITHOUT_NUMBER or is_plural(noun):
        return phrase
    return f"{'an' if _VOWEL_SOUND.match(phrase) else 'a'} {phrase}"


def by_stem(words: list[str]) -> dict[str, str]:
    """The first of the words that has each stem."""
    return {stem(word): word for word in reversed(dict.fromkeys(words))}


def name_words(name: str) -> list[str]:
    """The words of a name in snake_case, camelCase or any other style."""
    return WORD.findall(_CASE_CHANGE.sub(" ", name))


@lru_cache(maxsize=4)
def words_of(text: str) -> frozenset[str]:
    """In lower case. Each lint rule asks in turn, so that most can stop before they run a pattern."""
    return frozenset(WORD.findall(text.lower()))


@lru_cache(maxsize=4)
def is_english(text: str) -> bool:
    """True too where a few plain words give no sign either way."""
    head = text[:_CHARACTERS_JUDGED]
    words = words_of(head)
    english_words = len(words & _ENGLISH)
    if not head.isascii():
        letters = "".join(filter(str.isalpha, head))
        other_letters = len(letters) - len(letters.encode("ascii", "ignore"))
        if other_letters > len(letters) * _MOST_OTHER_LETTERS:
            return False
        if other_letters and not english_words:
            return False
    return len(words & _FOREIGN) <= english_words


def sentence_spans(text: str, sentence_end: re.Pattern[str] = _SENTENCE_END) -> Iterator[Span]:
    """Each sentence that holds a word, with its stop and without the space round it."""
    ends = [match.end() for match in sentence_end.finditer(text)]
    start = 0
    for end in (*ends, len(text)):
        sentence = text[start:end]
        if WORD.search(sentence):
            yield end - len(sentence.lstrip()), start + len(sentence.rstrip())
        start = end


def first_sentence(text: str) -> str:
    start, end = next(sentence_spans(text[:_CHARACTERS_JUDGED]), (0, 0))
    return text[start:end]


def with_sentence(text: str, sentence: str) -> str:
    """The text with a sentence added at its end. A docstring that is served with its indentation keeps its layout."""
    body = text.rstrip()
    if not body:
        return sentence
    _, newline, indent = text[len(body) :].rpartition("\n")
    end, indent = (text[len(body) :], indent) if newline and indent else ("", "")
    if body[-1] in ".!?。":
        return f"{body} {sentence}{end}"
    last_word = body.rsplit(maxsplit=1)[-1]
    if "\n" not in body and last_word.isalnum():
        return f"{body}. {sentence}{end}"
    # A full stop would spoil a list, a link or a code block.
    return f"{body}\n\n{indent}{sentence}{end}"


@lru_cache(8)  # Several panes ask about one description for each key.
def exclusion_clauses(description: str) -> tuple[Span, ...]:
    """The clauses that say what a tool is not for, or which tool to use in its place."""
    clauses = []
    for start, end in sentence_spans(description):
        sentence = description[start:end].rstrip(".!?").rstrip()
        if clause := _exclusion_in(sentence):
            clauses.append((start + clause[0], start + clause[1]))
    return tuple(clauses)


@lru_cache(256)  # A key changes one sentence of a description.
def _exclusion_in(sentence: str) -> Span | None:
    if not _EXCLUSION_HINT.search(sentence.lower()):
        return None
    starts = []
    end = len(sentence)
    if refusal := _REFUSAL.search(sentence):
        starts.append(refusal.start())
        # After "Unlike the other," the sentence is about this tool again.
        comma = sentence.find(",", refusal.end())
        if refusal[0].lower() == "unlike" and comma > 0:
            end = comma
    if referral := _REFERRAL.search(sentence):
        after_semicolon = sentence.rfind(";", 0, referral.start()) + 1
        clause = sentence[after_semicolon:].lstrip()
        starts.append(len(sentence) - len(clause))
        end = len(sentence)
    return (min(starts), end) if starts else None


def without_spans(text: str, spans: Iterable[Span]) -> str:
    """The text with a space in the place of each span. The spans are in order, and do not overlap."""
    kept = []
    position = 0
    for start, end in spans:
        kept.append(text[position:start])
        position = end
    return " ".join([*kept, text[position:]])
