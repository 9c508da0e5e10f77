"""Opens a folder. Files that are one tool each make one source, and a file with a list of tools is a source itself."""

import os
import stat
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from toolsift.catalogue.file_loading import LoadResult, load_file
from toolsift.catalogue.readers.fields import unwrapped
from toolsift.catalogue.readers.file_cache import MARKDOWN_SUFFIXES, FileCache
from toolsift.catalogue.readers.skills import SKILL_FORMAT, is_skill_file
from toolsift.catalogue.readers.tool_count import TooManyToolsError
from toolsift.catalogue.source import FileAddress, Naming, Problem, Source
from toolsift.errors import ReadError, ToolsiftError
from toolsift.io import files
from toolsift.text.english import word_set
from toolsift.text.wording import joined, plural

_SKIPPED_FOLDERS = frozenset({"node_modules", "__pycache__"})
# A README has tables and examples of tools, so these are read only if no other file has any.
_PROSE_SUFFIXES = frozenset((*MARKDOWN_SUFFIXES, ".rst", ".html"))
# Code, and Toolsift's own projects, whose snapshots would give every tool again.
_UNREAD_SUFFIXES = word_set(".toolsift .go .rs .java .cs .ts .tsx .jsx .c .h .cpp .rb .php .kt .sh .ps1 .lock")
# A file called so says nothing of whose tools it has.
_PLAIN_STEMS = word_set("tools tool functions manifest openapi swagger index")
_MOST_NAMED_SINGLY = 3


def load_folder(folder: Path, naming: Naming = "ids", cache: FileCache | None = None) -> LoadResult:
    return _FolderLoader(folder, naming, cache or FileCache()).load()


def entries_within(folder: Path, *, is_in_skill: bool = False) -> Iterator[os.DirEntry[str] | OSError]:
    """All but the subfolders themselves, in alphabetical order. Of a skill's files, only a SKILL.md counts."""
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: (entry.name.casefold(), entry.name))
    except OSError as error:
        yield error
        return
    is_in_skill = is_in_skill or any(is_skill_file(entry.name) for entry in entries)
    for entry in entries:
        if files.is_stray(entry.name) or entry.name in _SKIPPED_FOLDERS:
            continue
        # Skills are installed as links. No other link to a folder is followed, since it may loop.
        is_link = entry.is_symlink() or _is_junction(entry)
        is_linked_skill = is_link and not is_in_skill and files.exists(Path(entry.path, "SKILL.md"))
        if is_linked_skill or (not is_link and entry.is_dir()):
            yield from entries_within(Path(entry.path), is_in_skill=is_in_skill)
        elif not is_in_skill or is_skill_file(entry.name):
            yield entry


def _is_junction(entry: os.DirEntry[str]) -> bool:
    if sys.platform == "win32":
        return entry.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
    return False


class _FolderLoader:
    """One reading of one folder."""

    def __init__(self, folder: Path, naming: Naming, cache: FileCache) -> None:
        self._folder = folder
        self._naming = naming
        self._cache = cache
        self._loaded: dict[Path, LoadResult] = {}
        # Why each gave nothing: files that may be broken tools, and files that are something else.
        self._broken: dict[Path, str] = {}
        self._others: dict[Path, str] = {}

    def load(self) -> LoadResult:
        prose = self._read_all_but_prose()
        if not any(each.sources or each.servers for each in self._loaded.values()):
            for path in prose:
                self._read(path)
        if not self._loaded:
            cause = next(iter((self._broken | self._others).values()), "It has no files.")
            raise ToolsiftError(f"No file in {self._folder} holds tools. {cause}")
        result = LoadResult()
        for each in self._loaded.values():
            result.extend(each)
        parts = {os.path.normpath(path) for source in result.sources for path in source.other_files}
        for reasons in (self._broken, self._others):
            for path in [each for each in reasons if os.path.normpath(each.absolute()) in parts]:
                del reasons[path]
        sources = [each for each in result.sources if os.path.normpath(_path_of(each)) not in parts]
        result.sources = self._grouped(_with_former_names(sources))
        result.skipped = self._skipped()
        return result

    def _read_all_but_prose(self) -> list[Path]:
        prose = []
        for entry in entries_within(self._folder):
            if isinstance(entry, OSError):
                self._broken[Path(entry.filename)] = f"Cannot read {entry.filename}: {str(entry.strerror).lower()}."
                continue
            path = Path(entry.path)
            suffix = path.suffix.lower()
            if not os.path.isfile(path):  # noqa: PTH113
                self._broken[path] = f"{path} is neither a file nor a real folder."
            elif suffix in _UNREAD_SUFFIXES:
                self._others[path] = f"{path} is not a list of tools."
            elif suffix in _PROSE_SUFFIXES and not is_skill_file(path.name):
                self._others[path] = f"{path} is prose, and other files here have tools."
                prose.append(path)
            else:
                self._read(path)
        return prose

    def _read(self, path: Path) -> None:
        self._others.pop(path, None)
        try:
            self._loaded[path] = load_file(path, self._naming, self._folder.absolute(), self._cache)
        except TooManyToolsError:
            raise
        except ToolsiftError as error:
            reasons = self._broken if _may_be_broken_tools(path, error) else self._others
            reasons[path] = str(error)

    def _grouped(self, sources: list[Source]) -> list[Source]:
        """Each group takes the place of its first file."""
        # By the file's source, or by the part of the folder.
        groups: dict[Source | str, list[Source]] = {}
        for source in sources:
            part = "skills" if source.format == SKILL_FORMAT else ""
            groups.setdefault(part if _is_one_tool(source) else source, []).append(source)
        stems = Counter(path.stem for path in {_path_of(each) for each in groups if isinstance(each, Source)})
        grouped = []
        for key, members in groups.items():
            if isinstance(key, Source):
                grouped.append(self._named_by_folder(key, stems))
            else:
                suffix = f"-{key}" if key and "" in groups else ""
                grouped.append(self._joined(members, _name_of(self._folder) + suffix, key))
        return grouped

    def _named_by_folder(self, source: Source, stems: Counter[str]) -> Source:
        """Where the file's own name does not tell it apart, as with a tools.json for each server."""
        path = _path_of(source)
        is_shared = stems[path.stem] > 1 and path.parent != self._folder.absolute()
        is_alone = len(stems) == 1 or path.parent != self._folder.absolute()
        is_plain = path.stem.lower() in _PLAIN_STEMS and is_alone
        return source.renamed(_name_of(path.parent)) if not source.part and (is_shared or is_plain) else source

    def _joined(self, members: Sequence[Source], name: str, part: str) -> Source:
        folder = self._folder.absolute()
        paths = tuple(map(_path_of, members))
        problems = [
            f"{path.relative_to(folder).as_posix()}: {problem}"
            for path, member in zip(paths, members, strict=True)
            for problem in member.problems
        ]
        # A file like these may be a tool that is missing, so it is told of at each reload, on the source.
        kinds = set(map(_kind_of_file, paths))
        for reasons in (self._broken, self._others):
            alike = [path for path in reasons if _kind_of_file(path) in kinds]
            problems += [f"Skipped. {reasons.pop(path)}" for path in alike]
        return Source(
            name,
            tuple(replace(each.tools[0], source=name, file=path) for path, each in zip(paths, members, strict=True)),
            str(self._folder),
            FileAddress(folder),
            part,
            other_files=paths,
            former_names=tuple(former for member in members for former in member.former_names),
            format=members[0].format if part else f"{members[0].format}, a file for each",
            problems=tuple(problems),
        )

    def _skipped(self) -> list[Problem]:
        singly = self._broken | (self._others if len(self._others) <= _MOST_NAMED_SINGLY else {})
        skipped = [Problem(path.stem, f"Skipped. {reason}") for path, reason in singly.items()]
        if len(self._others) > _MOST_NAMED_SINGLY:
            names = joined((path.relative_to(self._folder).as_posix() for path in self._others), most=6)
            message = f"Skipped {plural(len(self._others), 'file')} with no tools: {names}. Open one alone to see why."
            skipped.append(Problem(_name_of(self._folder), message))
        return skipped


def _name_of(folder: Path) -> str:
    return Path(os.path.abspath(folder)).name or "tools"  # noqa: PTH100


def _path_of(source: Source) -> Path:
    assert isinstance(source.address, FileAddress)
    return source.address.path


def _kind_of_file(path: Path) -> object:
    return "skill" if is_skill_file(path.name) else (path.absolute().parent, path.suffix)


def _is_one_tool(source: Source) -> bool:
    """Whether its file is one definition, and not a list that happens to have one."""
    return len(source.tools) == 1 and source.tools[0].origin == unwrapped(source.tools[0].raw)[1]


def _may_be_broken_tools(path: Path, error: ToolsiftError) -> bool:
    """A fault at a line of a data file, or a file that cannot be opened, as against a file of another kind."""
    cause = error.__cause__
    if not isinstance(cause, ReadError) or is_skill_file(path.name):
        return True
    is_data = path.suffix.lower() in (".json", ".jsonl", ".yaml", ".yml", ".csv", ".tsv")
    return is_data and (cause.line is not None or " the limit of " in cause.cause)


def _with_former_names(sources: list[Source]) -> list[Source]:
    seen: Counter[str] = Counter()
    named = []
    for source in sources:
        seen[source.name] += 1
        former = source.name if seen[source.name] == 1 else f"{source.name}-{seen[source.name]}"
        named.append(replace(source, former_names=(former,)))
    return named
