"""How much Toolsift takes in. Past a limit, the answer is a quick refusal that names it."""

FILE_BYTES = 256 * 2**20
TOOLS = 250_000
NESTING = 200
PROMPT_CHARACTERS = 100_000
SERVER_SECONDS = 30
# A larger file of code is a bundle or is generated, and is not searched.
CODE_FILE_BYTES = 4 * 2**20

FILE_TOO_LARGE = f"it is larger than the limit of {FILE_BYTES // 2**20} MiB"
NESTED_TOO_DEEP = f"it is nested deeper than the limit of {NESTING} levels"
