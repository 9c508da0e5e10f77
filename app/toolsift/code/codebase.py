"""The code files of a folder, and which of them have each word. Only the few that matter are ever parsed."""

import copy
import logging
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path

from toolsift import limits
from toolsift.code.file import CodeFile, folded_word
from toolsift.code.folder import Unsearched, code_paths, is_minified, is_test_file
from toolsift.code.place import Place
from toolsift.errors import ReadError, ToolsiftError
from toolsift.io import files
from toolsift.runtime.steps import Steps

log = logging.getLogger(__name__)

# Is told the share of the work that is done.
Progress = Callable[[float], object]

_CLUE_LENGTH, _MOST_CLUES = 40, 200
_BYTES_A_STEP = 131_072
_ONLY_WORDS = bytes(each if each > 127 or chr(each).isalnum() or chr(each) in "_-" else 32 for each in range(256))


class Codebase:
    """`read` makes it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files: list[CodeFile] = []
        self.unsearched: list[Unsearched] = []
        # Positions in `files`.
        self._by_word: dict[bytes, list[int]] = defaultdict(list)
        self._about_tools: set[int] = set()

    @classmethod
    def read(cls, folder: Path, progress: Progress) -> Steps["Codebase"]:
        if not folder.is_dir():
            raise ToolsiftError(f"Cannot look for code in {folder}: it is not a folder.")
        codebase = cls(folder)
        paths = []
        for path in code_paths(folder, codebase.unsearched):
            if path:
                paths.append(path)
            else:
                progress(0)
            yield
        for done, path in enumerate(paths):
            progress(done / len(paths))
            yield from codebase._add(path)
        log.debug("Read %d code files", len(codebase.files))
        return codebase

    def _add(self, path: Path) -> Steps[None]:
        name = path.relative_to(self.folder).as_posix()
        try:
            if path.stat().st_size > limits.CODE_FILE_BYTES:
                self.unsearched.append(Unsearched(name, f"is larger than {limits.CODE_FILE_BYTES // 2**20} MiB"))
                return
            data = files.decode(files.read_bytes(path)).text.encode()
        except (OSError, ReadError) as error:
            why = "cannot be read" if isinstance(error, OSError) else "is not valid text"
            self.unsearched.append(Unsearched(name, why))
            return
        if is_minified(data):
            self.unsearched.append(Unsearched(name, "is minified"))
            return
        if is_test_file(name, data):
            return
        at = len(self.files)
        self.files.append(CodeFile(path, name))
        words = folded_word(data.translate(_ONLY_WORDS))
        if b"tool" in words or b"descri" in words:
            self._about_tools.add(at)
        seen: set[bytes] = set()
        start = 0
        while start < len(words):
            end = words.find(b" ", start + _BYTES_A_STEP) + 1 or len(words)
            new = set(words[start:end].split()) - seen
            for word in new:
                self._by_word[word].append(at)
            seen |= new
            start = end
            yield

    def release(self) -> Steps[None]:
        """Frees it a little at a time. All at once, that takes long enough to stall typing."""
        while self.files:
            self.files.pop().release()
            yield
        while self._by_word:
            self._by_word.popitem()
            yield

    def files_with(self, *words: str, about_tools: bool = False) -> list[CodeFile]:
        """Those that have all the words. A file is `about_tools` if it speaks of tools or descriptions at all."""
        postings = [self._by_word.get(folded_word(word.encode(errors="replace")), ()) for word in words]
        found = set(postings[0]).intersection(*postings[1:])
        return [self.files[at] for at in sorted(found & self._about_tools if about_tools else found)]

    def place_of_words(self, text: str) -> Place | None:
        """Where the start of a text stands, if that is in one place. It may be a clue, but is never a place to edit."""
        start = text.strip().partition("\n")[0][:_CLUE_LENGTH]
        words = re.findall(r"(?<= )[A-Za-z]+(?= )", start)
        if len(words) < 2 or not start.isascii():
            return None
        found = [file for file in self.files_with(*words)[:_MOST_CLUES] if start.encode() in file.data]
        is_once = len(found) == 1 and found[0].data.count(start.encode()) == 1
        return found[0].place(found[0].data.index(start.encode())) if is_once else None

    def with_texts(self, texts: Mapping[CodeFile, str]) -> "Codebase":
        """As it would be after a change to strings, which declares no new names."""
        changed = copy.copy(self)
        changed.files = [
            CodeFile(each.path, each.name, each.decoded._replace(text=texts[each])) if each in texts else each
            for each in self.files
        ]
        return changed
