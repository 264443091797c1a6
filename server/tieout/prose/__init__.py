"""Documents to blocks of plain text with exact source offsets."""
