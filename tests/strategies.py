"""Random catalogues, prompts and drafts. The vocabulary is small, so that matches, ties and clashes are common."""

from dataclasses import replace

from hypothesis import strategies as st

from tests.support import definition, source_of
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.tool import Tool
from toolsift.ranking.overrides import Tunable, overridden, tunables_of
from toolsift.ranking.profile import Profile
from toolsift.ranking.profile_files import load_profile

_VERBS = ["list", "search", "get", "GETS", "send", "new", "delete", "set", "approve"]
_NOUNS = ["mail", "MAIL", "message", "issue", "pull", "repository", "getMail", "x"]
_OTHERS = ["the", "dm", "pr", "repo", "café", "v2", "\n", "find"]

names = st.lists(st.sampled_from(_VERBS + _NOUNS), min_size=1, max_size=4).map("_".join) | st.sampled_from(
    ["list_mail", "get_mail", "list-mail", "b/get_mail"]
)
# A registered name, and part of one: some hosts have a rule for each.
_BY_NAME = ["mcp__a__list_mail", "MCP__a__get_mail ", "ai"]
texts = st.lists(st.sampled_from(_VERBS + _NOUNS + _OTHERS), max_size=6).map(" ".join)
prompts = st.lists(st.sampled_from(_VERBS + _NOUNS + _OTHERS + _BY_NAME), min_size=1, max_size=6).map(" ".join)
# Also what only some hosts read in a special way: forms that name tools, a required word, synonyms, and no words.
_FORMS = ["select:get_mail,list_mail", "mcp__a", "a__get_mail", "a.get_mail", "+mail get", "reply x", "?"]
searches = st.one_of(prompts, prompts, prompts, st.sampled_from(_FORMS))
tops = st.integers(1, 6)
_parameters = st.dictionaries(st.sampled_from(["mail", "issue_id", "query"]), texts, max_size=2)
definitions = st.builds(lambda name, text, inputs: definition(name, text, **inputs), names, texts, _parameters)
catalogues = st.lists(st.lists(definitions, max_size=7), min_size=1, max_size=3).map(
    lambda sources: Catalogue(source_of(name, *tools) for name, tools in zip(("a", "b", "a/b"), sources, strict=False))
)


def _values(setting: Tunable) -> st.SearchStrategy:
    if isinstance(setting.value, bool):
        return st.booleans()
    if isinstance(setting.value, int):
        return st.integers(int(setting.lowest), 5)
    return st.sampled_from([value for value in (-2, 0, 0.1, 0.5, 1, 7) if setting.lowest <= value <= setting.highest])


def variations(profile_id: str) -> st.SearchStrategy[Profile]:
    """The profile, with any number of its what-if settings changed."""
    profile = load_profile(profile_id)
    changes = {setting.path: _values(setting) for setting in tunables_of(profile)}
    return st.fixed_dictionaries({}, optional=changes).map(lambda departures: overridden(profile, departures))


_ACTIONS = ("describe", "rename", "reword", "schema", "add", "duplicate", "remove", "restore", "revert")
_steps = st.tuples(st.sampled_from(_ACTIONS), st.integers(0, 30), definitions)


def _after(catalogue: DraftedCatalogue, action: str, at: int, new: dict) -> DraftedCatalogue:
    if action == "add" or not catalogue.slot_count:
        source = catalogue.base.sources[at % len(catalogue.base.sources)]
        tool = Tool(new["name"], new["description"], new["inputSchema"], source.name)
        return catalogue.with_draft(catalogue.new_draft(tool))
    draft = catalogue.draft(at % catalogue.slot_count)
    tool = draft.tool
    match action:
        case "revert":
            return DraftedCatalogue(catalogue.base, catalogue.drafts.without(draft.key))
        case "duplicate":
            return catalogue.with_draft(catalogue.new_draft(tool))
        case "remove" | "restore":
            return catalogue.with_draft(replace(draft, removed=action == "remove"))
        case "describe":
            tool = replace(tool, description=new["description"])
        case "rename":
            tool = replace(tool, name=new["name"])
        case "reword":
            tool = tool.with_parameter_descriptions(dict.fromkeys(tool.parameters, new["description"]))
        case "schema":
            tool = replace(tool, input_schema=new["inputSchema"])
    return catalogue.with_draft(replace(draft, tool=tool))


@st.composite
def histories(draw: st.DrawFn) -> list[DraftedCatalogue]:
    """A catalogue with no drafts, then as it stands after each step of an editing session."""
    history = [DraftedCatalogue(draw(catalogues))]
    for step in draw(st.lists(_steps, min_size=1, max_size=8)):
        history.append(_after(history[-1], *step))
    return history


drafted_catalogues = histories().map(lambda history: history[-1])
