"""Why a tool was not sent, and small edits that would send it."""
