"""Checks input schemas once the window has painted, and remembers the verdicts."""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import QObject, Signal

from toolsift.catalogue.schema_check import schema_problems
from toolsift.catalogue.source import Source
from toolsift.catalogue.tool import Schema, Tool
from toolsift.ui.sliced_job import SlicedJob

_AFTER_FIRST_PAINT = 150


class SchemaChecks(QObject):
    found = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        # By identity. Holding the schema keeps its id from being reused.
        self._verdicts: dict[int, tuple[Schema, tuple[str, ...]]] = {}
        self.job = SlicedJob(self)
        self.job.finished.connect(self.found)

    def check(self, sources: Iterable[Source]) -> None:
        schemas = {id(tool.input_schema): tool.input_schema for source in sources for tool in source.tools}
        self._verdicts = {key: verdict for key, verdict in self._verdicts.items() if key in schemas}
        self.job.start(self._steps(schemas), _AFTER_FIRST_PAINT)

    def _steps(self, schemas: dict[int, Schema]) -> Iterator[None]:
        for key, schema in schemas.items():
            if key not in self._verdicts:
                self._verdicts[key] = (schema, schema_problems(schema))
                yield

    def problems(self, tool: Tool) -> tuple[str, ...]:
        """All that is known so far."""
        verdict = self._verdicts.get(id(tool.input_schema))
        return tool.problems + verdict[1] if verdict else tool.problems
