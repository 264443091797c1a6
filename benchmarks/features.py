"""Each feature of the command, on a small input and on one ten times as large, in both words and facts.

The time of an empty run is taken off before the two are compared, so linear cost shows as a growth of about 10.
"""

import argparse
import json
import random
import re
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from formats import DATA_FORMATS, PARAGRAPH_FORMS, paragraphs, write_data, write_document
from measuring import TIEOUT, Run, run, scratch
from workloads import METRICS, WORDS_PER_FIGURE, Workload, records, workload

WORDS, FACTS = 5000, 1000
CHECK = ["check", "--format", "json"]

# A case writes its files at some multiple of the small size, and gives the arguments to run.
Case = Callable[[Path, int], list[str]]


def report(folder: Path, times: int) -> Workload:
    made = workload("records", WORDS * times, FACTS * times)
    made.write(folder)
    return made


def output(arguments: list[str], folder: Path, times: int) -> list[str]:
    report(folder, times)
    return arguments


def document_format(suffix: str, folder: Path, times: int) -> list[str]:
    write_document(report(folder, times), folder / f"other.{suffix}")
    return [*CHECK, "--kpis", "kpis.json", f"other.{suffix}"]


def data_format(suffix: str, folder: Path, times: int) -> list[str]:
    """Much data and little prose."""
    made = workload("records", WORDS // 10, 10 * FACTS * times)
    made.write(folder)
    write_data(made, folder / f"other.{suffix}")
    return [*CHECK, "--kpis", f"other.{suffix}", "report.md"]


def refresh(folder: Path, times: int) -> list[str]:
    """A rerun has changed a fifth of the facts."""
    made = report(folder, times)
    shutil.copy(folder / "kpis.json", folder / "earlier.json")
    made.values = {key: value + 77 * (key.metric == "orders") for key, value in made.values.items()}
    made.write(folder)
    return [*CHECK, "--since", "earlier.json", "--diff", "report.md"]


def citations(folder: Path, times: int) -> list[str]:
    made = report(folder, times)
    form = 'The {2} at {0} in {1} came to <cite source="{0}.{1}.{2}">{3:,}</cite>.'
    cited = [form.format(*key, value) for key, value in made.values.items()]
    return with_text(folder, "\n\n".join(cited[: len(made.figures)]))


def sources(folder: Path, times: int) -> list[str]:
    """A tenth of the figures are not in the data, and stand in notes that are as long as the report."""
    made, notes = report(folder, times), workload("records", WORDS * times, FACTS * times, seed=2)
    write_document(notes, folder / "notes.txt")
    (folder / "tieout.toml").write_text('sources = ["notes.txt"]')
    return with_text(folder, "\n\n".join([*paragraphs(made), *paragraphs(notes)[::10]]))


def many_reports(folder: Path, times: int) -> list[str]:
    """100 reports of 500 words, then 1,000, on the same data."""
    made = workload("records", 10 * WORDS * times, FACTS)
    (folder / "kpis.json").write_text(made.data)
    (folder / "tieout.toml").write_text('kpis = ["kpis.json"]')
    every, count = paragraphs(made), 100 * times
    for number in range(count):
        (folder / f"report-{number}.md").write_text("\n\n".join(every[number::count]))
    return [*CHECK, "."]


def over_all_sites(form: str, folder: Path, times: int) -> list[str]:
    """40 sentences on 500 sites, then 400 on 5,000. None can be settled by looking at one site."""
    made = workload("records", 0, 10 * FACTS * times)
    made.write(folder)
    keys = random.Random(1).sample(list(made.values), 40 * times)
    return with_text(folder, "\n\n".join(form.format(**key._asdict(), value=made.values[key]) for key in keys))


def one_paragraph(folder: Path, times: int) -> list[str]:
    return with_text(folder, " ".join(paragraphs(report(folder, times))).replace("\n", " "))


def one_sentence(folder: Path, times: int) -> list[str]:
    made = workload("records", WORDS * times // 5, FACTS * times)
    made.write(folder)
    return with_text(folder, re.sub(r"\.\s", ", ", " ".join(paragraphs(made))))


def long_table(folder: Path, times: int) -> list[str]:
    """1,000 rows, then 10,000, each with two figures."""
    made = workload("records", 0, 1000 * len(METRICS) * times)
    made.write(folder)
    rows = ("| {site} | {year} | {revenue:,} | {orders:,} |".format(**row) for row in records(made.values))
    return with_text(folder, "\n".join(["| Site | Year | Revenue | Orders |", "|---|---|---|---|", *rows]))


def digits(separator: str, count: int, folder: Path, times: int) -> list[str]:
    report(folder, 1)
    pick = random.Random(1)
    return with_text(folder, separator.join(str(pick.randint(1000, 9999)) for _ in range(count * times)))


def long_array(folder: Path, times: int) -> list[str]:
    """10,000 unnamed values, then 100,000, under figures that the data does not hold."""
    pick = random.Random(1)
    samples = [pick.randint(10_000, 99_999) for _ in range(10 * FACTS * times)]
    (folder / "kpis.json").write_text(json.dumps({"visitors": 12_345, "samples": samples}))
    values = pick.sample(samples, WORDS * times // WORDS_PER_FIGURE // 10)
    return with_text(folder, "\n\n".join(f"We signed {value:,} resellers." for value in values))


def with_text(folder: Path, text: str) -> list[str]:
    (folder / "report.md").write_text(f"<!-- tieout: kpis=kpis.json -->\n\n{text}\n")
    return [*CHECK, "report.md"]


def nearly_nothing(folder: Path, _: int) -> list[str]:
    workload("records", WORDS_PER_FIGURE, 1).write(folder)
    return [*CHECK, "report.md"]


CASES: dict[str, Case] = {
    **{f"document {suffix}": partial(document_format, suffix) for suffix in PARAGRAPH_FORMS},
    **{f"data {suffix}": partial(data_format, suffix) for suffix in DATA_FORMATS},
    **{
        f"output {name}": partial(output, ["check", "--format", name, "report.md"])
        for name in ("text", "sarif", "html")
    },
    "export": partial(output, ["export", "report.md"]),
    "facts": partial(output, ["facts", "kpis.json"]),
    "refresh": refresh,
    "citations": citations,
    "sources": sources,
    "many reports": many_reports,
    "rankings": partial(over_all_sites, "{site} had the highest {metric} in {year}."),
    "no site named": partial(over_all_sites, "Somewhere, {metric} came to {value:,}."),
    "one paragraph": one_paragraph,
    "one sentence": one_sentence,
    "long table": long_table,
    "line of digits": partial(digits, "", 100_000),
    "line of numbers": partial(digits, ", ", 200),
    "long array": long_array,
}


def measure(case: Case, times: int) -> Run:
    with scratch() as folder:
        return run([*TIEOUT, *case(folder, times)], folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", metavar="REGEX", help="the cases to run")
    parser.add_argument("--times", type=int, default=1, help="multiplies both sizes")
    options = parser.parse_args()
    start_up = measure(nearly_nothing, 1)
    print(f"{'start-up':16}{start_up}", flush=True)
    for name in filter(re.compile(options.only).search, CASES):
        small, large = (measure(CASES[name], times * options.times) for times in (1, 10))
        extra = [each.cpu_seconds - start_up.cpu_seconds for each in (small, large)]
        growth = f"{extra[1] / extra[0]:.0f}" if extra[0] > start_up.cpu_seconds / 4 else "too quick to tell"
        print(f"{name:16}{small} |{large}  growth {growth}", flush=True)


if __name__ == "__main__":
    main()
