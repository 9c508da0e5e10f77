"""From text to a document of plain JSON values. Nothing here knows how a tool is defined."""
