"""Text that we write into a document: figures in the writer's format, and citations."""
