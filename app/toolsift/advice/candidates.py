"""Changes to a description that are worth trying for a prompt. None is known to help until it is ranked."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from toolsift.advice.actions import action, implies_action, true_verbs
from toolsift.advice.changes import Change, neutral
from toolsift.advice.english import VAGUE, WORD, by_root, name_words, root
from toolsift.advice.leaks import pointing_away
from toolsift.advice.reading import Role, Said, read, runs
from toolsift.ranking.selection import Selection
from toolsift.text.wording import joined, quoted

_LONGEST_PHRASE = 3
_OPENING = re.compile(r"\s*([A-Za-z]+) ([^.\n]*)")
# "Lists and deletes" would not survive a change to its first verb alone.
_SECOND_VERB = re.compile(r"(?:\band|\bor|\bthen|,) [a-z]+s\b")
_VERB_FRAMES = ("Use it to {}.", "It can {}.", "Helps {}.")
_INPUT_FRAMES = ("It takes the {} as an input.", "Accepts a given {}.", "Input: {}.")
_NAME_FRAMES = ("Its name stands for {}.", "Also called {}.")


def _by_stance(description: str) -> tuple[list[str], list[str]]:
    """The words said of the tool, and those in clauses that point away from it."""
    cuts = [0, *(at for span in pointing_away(description) for at in span), len(description)]
    stretches = [WORD.findall(description, start, end) for start, end in pairwise(cuts)]
    return list(chain(*stretches[::2])), list(chain(*stretches[1::2]))


class Candidates:
    def __init__(self, selection: Selection, slot: int) -> None:
        self._selection, self._slot = selection, slot
        self._index = selection.scorer.index
        self._tool = tool = selection.catalogue.tool(slot)
        self._words = read(selection.query.prompt)
        self._terms = set(selection.query.terms)
        self._described = set(self._index.analyser.terms(tool.description))
        affirmed, denied = _by_stance(tool.description)
        self._affirmed = {word.lower() for word in affirmed}
        self._places = {
            "description": by_root(affirmed),
            "name": by_root(name_words(tool.name)),
            "title": by_root(WORD.findall(tool.title)),
            "inputs": by_root(WORD.findall(" ".join(tool.parameters.values()))),
        }
        self._denied = set(map(root, denied)).difference(self._places["description"], self._places["name"])

    def __iter__(self) -> Iterator[Change]:
        """Those that only repeat what the tool says come first."""
        yield from self._spelled_name()
        yield from self._verbs()
        covered: set[str] = set()
        for change in self._inputs():
            covered |= change.brings
            yield change
        topics = dict.fromkeys(filter(None, map(self._topic, self._phrases())))
        yield from sorted((each for each in topics if not each.brings <= covered), key=lambda each: each.is_claim)

    def _lacks(self, word: str) -> bool:
        terms = self._index.analyser.terms(word)
        return any(term in self._terms and term not in self._described for term in terms)

    def _wanted(self, words: Sequence[str]) -> list[str]:
        said = {root(word.text) for word in self._words if word.role is not Role.FILLER}
        return [word for word in words if root(word) in said and self._lacks(word)]

    def _framed(self, frames: Sequence[str], text: str) -> str:
        return neutral(frames, self._index.analyser, self._terms).format(text)

    def _spelled_name(self) -> Iterator[Change]:
        words = name_words(self._tool.name)
        terms = self._index.analyser.terms
        hidden = [word for word in self._wanted(words) if not self._index.counts(terms(word)[0], self._slot)]
        if hidden:
            text = quoted(" ".join(words).lower())
            summary = f"Spell out the name as {text}, since this host does not find those words in it"
            yield Change(summary, frozenset(map(root, hidden)), sentence=self._framed(_NAME_FRAMES, text))

    def _verbs(self) -> Iterator[Change]:
        true = true_verbs(self._tool)
        asked = [word for word in self._words if word.role is Role.VERB and self._lacks(word.text)]
        opening = _OPENING.match(self._tool.description)
        for word in asked:
            verb, brings = word.text.lower(), frozenset({root(word.text)})
            if opening and opening[1].lower() in (f"{verb}s", f"{verb}es") and not _SECOND_VERB.search(opening[2]):
                plain = opening[1][: len(verb)]
                summary = f"Begin with {quoted(plain)} for {quoted(opening[1])}, which this host takes for another word"
                yield Change(summary, brings, opening=(opening[1], plain))
            elif verb in true and (thing := self._object_of(word)):
                text = f"{verb} {thing[0]}"
                summary = f"Say that it can {quoted(text)}"
                yield Change(summary, brings | thing[1], sentence=self._framed(_VERB_FRAMES, text), is_claim=True)

    def _object_of(self, verb: Said) -> tuple[str, frozenset[str]] | None:
        """What the verb acts on, if the tool is about that too."""
        phrase = next((each for each in self._phrases() if each[0].start > verb.start), None)
        if phrase is None or self._place(phrase[-1].text) not in ("description", "name", "title"):
            return None
        if not all(self._place(word.text) for word in phrase):
            return None
        text = self._text(phrase)
        return text if text.endswith("s") else f"the {text}", frozenset(root(word.text) for word in phrase)

    def _inputs(self) -> Iterator[Change]:
        said = {word.text.lower() for word in self._words}
        for name in self._tool.parameters:
            words = [word.lower() for word in name_words(name)]
            wanted = [word for word in self._wanted(words) if not action(word) and word not in VAGUE]
            if wanted and said.issuperset(words):
                sentence = self._framed(_INPUT_FRAMES, " ".join(words))
                yield Change(f"Mention its input {quoted(name)}", frozenset(map(root, wanted)), sentence=sentence)
            for choice in self._choices(name):
                if (wanted := self._wanted(name_words(choice))) and said.issuperset(name_words(choice.lower())):
                    sentence = f"Its {' '.join(words)} can be {quoted(' '.join(name_words(choice)))}."
                    summary = f"Mention {quoted(choice)}, a choice for its input {quoted(name)}"
                    yield Change(summary, frozenset(map(root, wanted)), sentence=sentence)

    def _choices(self, name: str) -> list[str]:
        schema = self._tool.input_schema["properties"][name]
        choices = schema.get("enum") if isinstance(schema, dict) else None
        return [each for each in choices if isinstance(each, str)] if isinstance(choices, list) else []

    def _place(self, word: str) -> str:
        return next((place for place, words in self._places.items() if root(word) in words), "")

    def _may_be_said(self, word: Said) -> bool:
        if root(word.text) in self._denied:
            return False
        if word.role is Role.PROPER_NAME:
            # The tool's own product is no user's data. An input's description may well give "Oslo" as an example.
            return self._place(word.text) in ("description", "name", "title")
        if word.role is Role.SUBJECT and implies_action(word.text):
            is_own_noun = not action(word.text) and word.text in self._affirmed
            return is_own_noun or root(word.text) in self._places["name"]
        return word.role is Role.SUBJECT

    def _phrases(self) -> Iterator[list[Said]]:
        for run in runs(self._words):
            # What is left of "Oslo office" or "delete requests" without its first word is another subject.
            start = max((at + 1 for at, word in enumerate(run) if not self._fits(word)), default=0)
            phrase = run[start:] if any(word.text == "per" for word in run) else run[start:][-_LONGEST_PHRASE:]
            only_opens = start == 1 and run[0].start == 0
            if start and not only_opens and not all(self._place(word.text) for word in phrase):
                continue
            if any(word.role is not Role.FILLER and word.text.lower() not in VAGUE for word in phrase):
                yield phrase

    def _fits(self, word: Said) -> bool:
        return word.role is Role.FILLER or self._may_be_said(word)

    def _text(self, phrase: Sequence[Said]) -> str:
        return self._selection.query.prompt[phrase[0].start : phrase[-1].end]

    def _topic(self, phrase: Sequence[Said]) -> Change | None:
        lacking = [word.text for word in phrase if word.role is not Role.FILLER and self._lacks(word.text)]
        if not lacking:
            return None
        text, brings = self._text(phrase), frozenset(map(root, lacking))
        places = dict.fromkeys(map(self._place, lacking))
        summary = f"Mention {quoted(text)}"
        if "" in places:
            return Change(summary, brings, topic=text, is_claim=True)
        if list(places) == ["description"]:
            forms = joined(quoted(self._places["description"][root(word)]) for word in lacking)
            return Change(f"{summary}, since this host does not match it with {forms}", brings, topic=text)
        return Change(f"{summary}, from its {joined(places)}", brings, topic=text, is_claim="inputs" in places)
