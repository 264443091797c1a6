"""The validation report as one page that needs no other file, script or network."""

from __future__ import annotations

import os
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from zlib import crc32

from tieout import __version__
from tieout.claims.results import Verdict
from tieout.facts.model import Fact, Source
from tieout.facts.shapes import short_paths
from tieout.project.report import GENERATOR, NOT_CHECKED_CODES, DocumentReport
from tieout.reports.describing import counted, value_text
from tieout.reports.html_document import SIGNS, Mark, document_html
from tieout.reports.markup import Content, Html, table, tag
from tieout.reports.notices import MOST_FACTS_SHOWN, Locator
from tieout.reports.validation import Validation, timestamp, words_of

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
_LEGEND = {
    "supported": "agrees with the data",
    "contradicted": "contradicts it",
    "flagged": "needs a look",
    "unverified": "not verified",
}
_VERDICT_WORDS: dict[Verdict, str] = {
    "supported": "verified",
    "contradicted": "contradicted",
    "unverified": "unverified",
}
_FOLDERS = re.compile(r"(?<![^\s(\"'])(?:[A-Za-z]:)?[/\\](?:[^\s/\\][^/\\:]*[/\\])+")


def html_report(report: DocumentReport) -> str:
    return html_page([html_article(report)])


def html_page(articles: Sequence[str]) -> str:
    """Joins what `html_article` gave."""
    style = files("tieout.reports").joinpath("report.css").read_text(encoding="utf-8")
    return (
        f'<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n{GENERATOR}\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>Validation report</title>\n<style>\n{style}</style>\n</head>\n<body>\n"
        + "\n".join(articles)
        + "\n</body>\n</html>\n"
    )


def html_article(report: DocumentReport, path: str = "") -> str:
    """One document's part of the page. `path` is shown if it leads down from where the command ran."""
    return str(tag("article", _Article(report, path).sections()))


class _Article:
    def __init__(self, report: DocumentReport, path: str) -> None:
        self.report = report
        self.validation = Validation(report)
        self.names = short_paths([str(file) for file in dict.fromkeys(report.files)])
        given = Path(path)
        is_local = path and not given.anchor and ".." not in given.parts
        self.title = given.as_posix() if is_local else report.path.name if report.path else "Untitled"
        self.locator = Locator(report, self.title, self.names)
        self.marks = self._marks(f"d{crc32(os.fsencode(path)):x}")

    def sections(self) -> Iterator[Content]:
        report, validation = self.report, self.validation
        yield self._header()
        if report.checker:
            yield tag("dl", (tag("div", tag("dt", name), tag("dd", value)) for name, value in self._totals()))
        yield _section("Findings", list(self._findings()), "ul")
        if report.checker is None:
            return
        legend = (tag("span", tag("b", SIGNS[kind], class_=kind), " ", text) for kind, text in _LEGEND.items())
        body = tag("div", document_html(report.document, self.marks), class_="document", lang=report.result.language)
        yield _section("The document", [tag("p", legend, class_="legend"), body] * bool(report.document.blocks))
        rows = [self._row(mark) for mark in self.marks]
        yield _section("Evidence", [table(("", "Claim", "Why", "Data"), rows, class_="evidence")] * bool(rows))
        yield _section("Unverified statements", list(self._unverified()))
        yield _section("Sources", [tag("li", _source(source)) for source in validation.sources_used], "ul")
        unused = max(0, validation.facts_available - len(validation.facts_used))
        yield tag("footer", f"The data holds {counted(unused, 'further fact')}. Made by tieout {__version__}.")

    def _marks(self, prefix: str) -> list[Mark]:
        marks = [Mark(0, "", claim.whole or claim.span, claim, []) for claim in self.validation.claims]
        marks.sort(key=lambda mark: mark.span)
        alone = []
        for finding in self.report.result.findings if self.report.checker else ():
            after = bisect_left(marks, finding.span.end, key=lambda mark: mark.span.start)
            touched = [mark for mark in marks[max(0, after - 5) : after] if mark.span.overlaps(finding.span)]
            if touched:
                max(touched, key=lambda mark: bool(mark.claim and mark.claim.span == finding.span)).findings.append(
                    finding
                )
            else:
                alone.append(Mark(0, "", finding.span, None, [finding]))
        ordered = enumerate(sorted(marks + alone, key=lambda mark: mark.span), 1)
        return [mark._replace(number=number, anchor=f"{prefix}-{number}") for number, mark in ordered]

    def _header(self) -> Html:
        report, subject = self.report, self.validation.subject
        data = ", ".join(self.names[str(file)] for file in report.data_files)
        details = (subject and f"Subject {subject}", data and f"Data: {data}", timestamp())
        status = tag("span", report.status if report.checker else "not checked", class_=f"status {report.status}")
        return tag(
            "header",
            tag("p", "Validation report", class_="kicker"),
            tag("h1", self.title, " ", status),
            tag("p", " · ".join(filter(None, details)), class_="faint"),
        )

    def _totals(self) -> Iterator[tuple[str, Content]]:
        validation = self.validation
        claims, statements = validation.claim_counts, validation.statement_counts
        yield (
            "Verified rate",
            _figure(_percent(validation.verified_rate), f"confidence {_percent(validation.confidence)}"),
        )
        for name, counts in (("Claims", claims), ("Statements", statements)):
            split = (f"{counts[verdict]:,} {word}" for verdict, word in _VERDICT_WORDS.items())
            yield name, _figure(f"{counts.total():,}", *split)
        sources = f"{len(validation.sources_used)} of {counted(len(validation.registry), 'source')}"
        facts = f"{len(validation.facts_used):,} of {validation.facts_available:,}"
        yield "Facts used", _figure(facts, sources if validation.registry else "")

    def _findings(self) -> Iterator[Html]:
        report = self.report
        for mark in self.marks:
            link = tag("a", f"{SIGNS[mark.kind]}{mark.number}", href=f"#{mark.anchor}", class_=mark.kind)
            yield from (self._finding(link, each.code, each.message) for each in mark.findings)
        if report.checker is None:
            yield from (self._finding("", each.code, each.message) for each in report.result.findings)
            return
        for other in report.other_findings:
            yield self._finding(self.locator.shorten(str(other.place)), other.code, other.message)

    def _finding(self, where: str, code: str, message: str) -> Html:
        message = self.locator.shorten(message)
        message = _FOLDERS.sub("", message) if code in NOT_CHECKED_CODES else message
        return tag("li", where, " ", tag("b", code), " ", message)

    def _row(self, mark: Mark) -> Html:
        claim, document = mark.claim, self.report.document
        tick = f"{SIGNS[mark.kind]}{mark.number}"
        is_shown = document.block_at(mark.span.start) is not None
        is_decided = claim is not None and claim.verdict != "unverified"
        facts = claim.facts if claim and is_decided else ()
        more = len(facts) - MOST_FACTS_SHOWN
        return tag(
            "tr",
            tag("td", tag("a", tick, class_=mark.kind, href=f"#{mark.anchor}-at" * is_shown)),
            tag("td", words_of(document, mark.span)),
            tag(
                "td",
                (tag("p", self.locator.shorten(reason)) for reason in mark.reasons),
                tag("p", f"confidence {_percent(claim.confidence)}", class_="faint") if claim and is_decided else "",
            ),
            tag("td", map(self._fact, facts[:MOST_FACTS_SHOWN]), tag("p", f"and {more:,} more") if more > 0 else ""),
            id=mark.anchor,
        )

    def _fact(self, fact: Fact) -> Iterator[Html]:
        place = tag("span", str(self.locator.place(fact) or "calculated"), class_="faint")
        yield tag("p", tag("code", fact.key), f" = {value_text(fact)} ", place)
        if working := fact.working:
            sources = [self.validation.registry.get(name, Source(name)) for name in working.sources]
            notes: list[Content] = [["Formula: ", working.formula]] if working.formula else []
            notes += [["Assumes: ", assumption] for assumption in working.assumptions]
            notes += [["Source: ", _source(source)] for source in sources]
            yield from (tag("p", note, class_="working") for note in notes)

    def _unverified(self) -> Iterator[Html]:
        """Sentences that claim nothing are only counted: the document above shows them."""
        unverified = [each for each in self.validation.statements if each.verdict == "unverified"]
        listed = [tag("li", words_of(self.report.document, each.span)) for each in unverified if each.claims]
        if listed:
            yield tag("ul", listed, lang=self.report.result.language)
        if others := len(unverified) - len(listed):
            yield tag("p", f"{counted(others, 'statement')} with no figure or claim to check.", class_="faint")


def _section(title: str, content: Sequence[Content], holder: str = "div") -> Content:
    return tag("section", tag("h2", title), tag(holder, content)) if content else ""


def _figure(value: str, *notes: str) -> Content:
    return [tag("strong", value), *(tag("span", note, class_="faint") for note in notes)]


def _percent(share: float | None) -> str:
    """Only all is 100%."""
    return "–" if share is None else f"{share if share == 1 else min(share, 0.99):.0%}"


def _source(source: Source) -> Content:
    is_web = source.url.lower().startswith(("https://", "http://"))
    url = tag("a", source.url, href=source.url, rel="noreferrer") if is_web else ""
    return [", ".join(filter(None, (source.title or source.id, source.year))), ", " if url else "", url]
