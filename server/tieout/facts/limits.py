"""How much data is read. Past a limit, the file is refused."""

MAX_FILE_BYTES = 256 * 2**20
MAX_UNPACKED_BYTES = 1024 * 2**20  # a workbook is a zip file
MAX_PACKING_RATIO = 100
MAX_FACTS = 2_000_000
MAX_CELLS = 20_000_000  # the empty ones included
MAX_DEPTH = 250
MAX_ALIASED_VALUES = 1_000_000  # what the aliases of a YAML file may repeat, in all
MAX_KEY_CHARACTERS = 300_000_000  # of all keys together: each repeats the names above it
