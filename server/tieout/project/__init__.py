"""Config, links, files and caches: all the I/O behind the one check that both faces call."""
