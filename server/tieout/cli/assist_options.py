"""The flags and environment variables that say which model to ask, and how."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

# The setting, its flag, what the flag takes, and its help.
OPTIONS = (
    ("provider", "provider", "NAME", "gemini (default), or openai for any OpenAI-compatible server"),
    ("model", "model", "NAME", "the model's name; gemini has a default"),
    ("endpoint", "endpoint", "URL", "the server's address, such as http://localhost:8080/v1"),
    ("temperature", "temperature", "T", "default: 0.2"),
    ("timeout", "timeout", "SECONDS", "for each request; default: 60"),
    ("max_output_tokens", "max-output-tokens", "N", "default: 8192"),
    ("retries", "retries", "N", "default: 2"),
    ("concurrency", "concurrency", "N", "requests at a time; default: 4"),
    ("severity", "assist-severity", "LEVEL", "of assisted findings: error, warning (default) or info"),
    ("min_confidence", "min-confidence", "P", "that a model's answer needs; default: 0.6"),
)


def add_model_options(command: ArgumentParser) -> None:
    group = command.add_argument_group(
        "with --assist", "Each can also be an environment variable, as TIEOUT_MODEL. The key is in TIEOUT_API_KEY."
    )
    for setting, flag, takes, description in OPTIONS:
        default = os.environ.get("TIEOUT_" + flag.upper().replace("-", "_"))
        group.add_argument(f"--{flag}", dest=setting, default=default, metavar=takes, help=description)


def add_draft_arguments(draft: ArgumentParser) -> None:
    draft.add_argument("question", nargs="?", default="", help="a question or proposal (default: summarise the data)")
    draft.add_argument("--for", dest="document", metavar="DOCUMENT", help="take its data, syntax and language")
    draft.add_argument("--language", metavar="CODE", help="en, de or cs (default: the document's or the question's)")
    draft.add_argument("--assist", action="store_true", help="let a language model choose the results and the words")
    add_model_options(draft)


def model_settings(arguments: Namespace) -> dict[str, str | None]:
    return {setting: getattr(arguments, setting) for setting, *_ in OPTIONS}
