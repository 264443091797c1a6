"""Finding the paragraph of a source that a sentence rests on."""
