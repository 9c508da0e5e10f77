"""Shorthand for the readers' tests."""

import json

from toolsift.catalogue.readers.documents import parse_sources


def read(content):
    """The one source in a text, or in a document written as JSON."""
    (source,) = parse_sources(content if isinstance(content, str) else json.dumps(content), "file").sources
    return source


def names(source):
    return [tool.name for tool in source.tools]


def at(document, pointer):
    for step in pointer:
        document = document[step]
    return document
