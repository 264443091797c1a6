"""All that talks to a language model. Imported only when asked for."""
