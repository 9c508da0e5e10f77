"""Finds my tools that take other tools' places on words that are not theirs to claim."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from toolsift.advice.case_words import CaseWords, SuiteWords
from toolsift.advice.missing_words import FEWEST_CASES
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.tool import Tool
from toolsift.runtime.steps import Steps
from toolsift.suite.evaluation import CaseResult
from toolsift.text.english import VAGUE, WORD, first_sentence, name_words, sentence_spans, stem
from toolsift.text.verbs import implies_action
from toolsift.text.wording import joined, plural, quoted


@dataclass(frozen=True, slots=True)
class Overclaim:
    """A later sentence of one tool's description, with words that are what other tools are about."""

    slot: int
    sentence: str
    words: tuple[str, ...]
    # The cases that it is sent for while their own tool misses, by position, and the slots of those tools.
    cases: tuple[int, ...]
    losers: tuple[int, ...]

    def fact(self, catalogue: DraftedCatalogue) -> str:
        losers = joined((catalogue.tool(slot).name for slot in self.losers), "or", most=3)
        return (
            f"It is sent for {plural(len(self.cases), 'case')} that {losers} should get, "
            f"and has {joined(map(quoted, self.words), most=5)} only in one sentence."
        )


def without_sentence(tool: Tool, sentence: str) -> Tool:
    before, _, after = tool.description.rpartition(sentence)
    # Of the space on its two sides the wider stays, so that paragraphs do.
    gaps = before[len(before.rstrip()) :], after[: len(after) - len(after.lstrip())]
    gap = max(gaps, key=lambda each: each.count("\n")) if after.strip() else ""
    return replace(tool, description=before.rstrip() + gap + after.lstrip())


def _subject_stems(tool: Tool) -> set[str]:
    return set(map(stem, (*name_words(tool.name), *WORD.findall(first_sentence(tool.description)))))


def _lone_stems(tool: Tool, own_cases: Iterable[CaseWords]) -> dict[str, str]:
    """The stems that only one later sentence has, and that no case of the tool uses. Each with that sentence."""
    taken = _subject_stems(tool)
    taken.update(stem(word) for name in tool.parameters for word in name_words(name))
    taken.update(stem(word.text) for found in own_cases for word in found.words)
    sentences: dict[str, list[str]] = {}
    for start, end in sentence_spans(tool.description):
        for each in set(map(stem, WORD.findall(tool.description, start, end))) - taken:
            sentences.setdefault(each, []).append(tool.description[start:end])
    return {each: found[0] for each, found in sentences.items() if len(found) == 1}


def overclaims(
    catalogue: DraftedCatalogue,
    misses: Iterable[tuple[int, CaseResult]],
    suite: SuiteWords,
    is_editable: Callable[[int], bool],
) -> Steps[list[Overclaim]]:
    """Those with the most cases first. `misses` has the position of each case, and its result on one host."""
    lone_stems: dict[int, dict[str, str]] = {}
    found: dict[tuple[int, str], list[tuple[int, int, str]]] = {}
    for at, result in misses:
        assert result.slot is not None
        yield
        subjects = _subject_stems(catalogue.tool(result.slot))
        words = [word.text for word in suite.cases[at].words if _is_subject(word.text, subjects, result.text)]
        for rival in filter(is_editable, result.sent if words else ()):
            if rival in result.wanted:
                continue
            if rival not in lone_stems:
                own_cases = (suite.cases[each] for each in suite.positions_of(rival))
                lone_stems[rival] = _lone_stems(catalogue.tool(rival), own_cases)
            for word in words:
                if sentence := lone_stems[rival].get(stem(word)):
                    found.setdefault((rival, sentence), []).append((at, result.slot, word))
    claims = [_overclaim(*key, uses) for key, uses in found.items()]
    return sorted((each for each in claims if len(each.cases) >= FEWEST_CASES), key=lambda each: -len(each.cases))


def _is_subject(word: str, subjects: set[str], ranked_text: str) -> bool:
    return stem(word) in subjects and word in ranked_text.lower() and word not in VAGUE and not implies_action(word)


def _overclaim(slot: int, sentence: str, uses: Sequence[tuple[int, int, str]]) -> Overclaim:
    cases, losers, words = (tuple(dict.fromkeys(column)) for column in zip(*uses, strict=True))
    return Overclaim(slot, sentence, words, cases, losers)
