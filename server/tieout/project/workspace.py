"""The one entry point of the command line and the language server."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tieout.checks.data_findings import DataFinding, Entry
from tieout.facts.model import DataError, Place
from tieout.project.baselines import BaselineError, Baselines, Present
from tieout.project.config import Config
from tieout.project.config_file import ConfigFile, Configs, is_boilerplate
from tieout.project.data import Data, DataStore, Snapshot
from tieout.project.documents import may_hold_link, read_source
from tieout.project.files import Dependencies, FileError, Files, absolute, relative
from tieout.project.links import DataLink, links_of
from tieout.project.report import GENERATOR, DocumentReport, FileFinding
from tieout.prose.model import Document, DocumentError
from tieout.prose.readers import read_document

if TYPE_CHECKING:
    from tieout.project.sources import SourceStore

_DEFAULTS = Config()


class Workspace:
    """Checks documents, and keeps what they share. One thread checks at a time; any may call the other methods.

    `kpis` overrides every link. An editor passes `baselines=History()`, the command line `Since(...)`.
    """

    def __init__(
        self, kpis: Sequence[str] = (), baselines: Baselines | None = None, files: Files | None = None
    ) -> None:
        self.kpis = kpis
        self._baselines = baselines
        self._files = files or Files()
        self._configs = Configs(self._files)
        self._store = DataStore(self._files)

    def check(
        self,
        path: Path | None,
        text: str | None = None,
        *,
        name: str = "",
        folder: Path | None = None,
        insist: bool = False,
    ) -> DocumentReport:
        """Never raises: what kept a document from being checked is a finding, and leaves `checker` None.

        `text` stands in for the file's content. An untitled document has no `path`: `name` gives its format, and
        it is taken to be in `folder`. With `insist`, the user named this very document, so it needs a link.
        """
        report = DocumentReport(absolute(path) if path else None)
        folder = report.path.parent if report.path else folder and absolute(folder)
        name = name or (path.name if path else "untitled.md")
        try:
            nearest = self._configs.nearest(folder, report.dependencies) if folder else None
            is_blank = not path and not text  # it only asks for the project's data
            applies = nearest and folder and (is_blank or nearest.applies_to(folder / name))
            report.config_file = nearest if applies else None
            is_source = nearest and report.path and nearest.is_source(report.path)
            is_covered = insist or (not is_source and self._covers(name, report.config_file))
            if text is None and report.path and (is_covered or may_hold_link(report.path)):
                text = read_source(report.path)
            report.document = read_document(str(folder / name) if folder else name, text or "")
            misspelt_link = next((each for each in report.document.mistakes if each.meant == "kpis"), None)
            is_linked = is_covered or report.document.links or misspelt_link
            report.linked = insist or (bool(is_linked) and not _is_our_own(report.document))
            if report.linked and not _has_broken_config(report, folder or Path()):
                if misspelt_link and not self.kpis:  # the config's data may not be the data that was meant
                    report.refuse("broken-link", misspelt_link.message, misspelt_link.span)
                elif links := links_of(self.kpis, report.document, folder, report.config_file):
                    self._load(report, links)
                else:
                    report.refuse("broken-link", _why_unlinked(nearest, report.config_file))
            if report.checker:
                report.result = report.checker.check(report.document, report.baselines)
                if sources := self.source_files(report):
                    self.sources.trace(report, sources)
        except (FileError, DocumentError, BaselineError) as error:
            report.refuse("unchecked", str(error))
        except Exception as error:  # a fault of ours in one document must not cost the others
            report.fail(error)
        return report

    def check_data(self, paths: Sequence[Path]) -> DocumentReport:
        """Data files with no document, under the config nearest to the first. Raises no more than `check`."""
        report = DocumentReport(absolute(paths[0]))
        try:
            report.config_file = self._configs.nearest(absolute(paths[0]).parent, report.dependencies)
            if not _has_broken_config(report, Path.cwd()):
                self._load(report, [DataLink(str(path), Path.cwd()) for path in paths])
        except BaselineError as error:
            report.refuse("unchecked", str(error))
        except Exception as error:
            report.fail(error)
        return report

    def set_overlay(self, path: Path, text: str | None) -> None:
        """The unsaved text of a data or config file; None once it is saved or closed."""
        if text is None:
            self._files.overlays.pop(absolute(path), None)
        else:
            self._files.overlays[absolute(path)] = text.encode(errors="replace")

    def changed(self, dependencies: Dependencies) -> bool:
        """Whether a check would now see other data or config. Costs a `stat` for each file, and the globs."""
        return self._files.changed(dependencies)

    def config_for(self, folder: Path) -> ConfigFile | None:
        return self._configs.nearest(absolute(folder), Dependencies())

    def documents(self, folder: Path) -> Iterator[Path]:
        """The documents below a folder that git does not ignore. Checking one tells whether it is `linked`."""
        from tieout.project.walk import walk

        return walk(folder)

    @cached_property
    def sources(self) -> SourceStore:
        from tieout.project.sources import SourceStore

        return SourceStore(self._files)

    def source_files(self, report: DocumentReport) -> list[Path]:
        """The texts that this document's sentences may rest on. They join its dependencies."""
        found: dict[Path, None] = {}
        if file := report.config_file:
            for glob in file.config.source_globs:
                with suppress(FileError):
                    self._files.admit(absolute(file.path.parent / glob))
                    found |= dict.fromkeys(report.dependencies.expand(file.path.parent, glob))
        sources = [path for path in found if path != report.path]
        report.dependencies.files.update({path: self._files.version(path) for path in sources})
        return sources

    def _covers(self, name: str, file: ConfigFile | None) -> bool:
        """Whether a document is linked without saying so itself. A config that cannot be read may well link it."""
        if is_boilerplate(Path(name)) and not (file and file.config.include):
            return False
        return bool(self.kpis or (file and (file.config.kpis or file.faults)))

    def _load(self, report: DocumentReport, links: list[DataLink]) -> None:
        """Fills in the report's data, checker and baselines, or the findings that say why not."""
        file = report.config_file
        config, config_path = (file.config, file.path) if file else (_DEFAULTS, None)
        loaded: dict[Path, Data] = {}
        for link in links:
            try:
                self._files.admit(link.target)
                paths = link.files(report.dependencies)
                report.data_files += tuple(path for path in paths if path not in loaded)
                report.dependencies.files.update({path: self._files.version(path) for path in paths})
                loaded |= {path: self._store.load(path, config) for path in paths}
            except (FileError, DataError) as error:
                _break(report, link, error)
        if report.result.findings:
            return
        snapshot = tuple(loaded.values())
        checker = self._store.checker(snapshot, config, config_path)
        if self._baselines:
            identity = (config_path, *(link.target for link in links))
            now = Present(identity, snapshot, self._saved(snapshot, config), config, checker)
            report.baselines = tuple(self._baselines.before(now))
        report.checker = checker
        report.other_findings = tuple(_placed(finding, report) for finding in checker.data_findings)

    def _saved(self, snapshot: Snapshot, config: Config) -> Snapshot:
        try:
            return tuple(
                self._store.load(data.path, config, saved=True) if data.path in self._files.overlays else data
                for data in snapshot
            )
        except DataError:
            return ()


def _is_our_own(document: Document) -> bool:
    """A validation report that was saved in the project."""
    return document.syntax == "html" and GENERATOR in document.source[:300]


def _placed(finding: DataFinding, report: DocumentReport) -> FileFinding:
    if isinstance(finding.on, Entry):
        place = report.config_file.place(*finding.on) if report.config_file else None
    else:
        place = report.facts.place(finding.on) if report.facts else None
    place = place or Place(str(report.data_files[0]))
    return FileFinding(finding.code, finding.severity, place, finding.message, finding.facts)


def _has_broken_config(report: DocumentReport, folder: Path) -> bool:
    """If so, the report says it."""
    file = report.config_file
    if file is None or not file.faults:
        return False
    report.other_findings = tuple(FileFinding("broken-link", "error", *fault) for fault in file.faults)
    place, cause = file.faults[0]
    report.refuse("broken-link", f"{relative(file.path, folder)}:{place.line}: {cause}")
    return True


def _break(report: DocumentReport, link: DataLink, error: FileError | DataError) -> None:
    """Shown on the link, and on the line of the data or config that is at fault."""
    message = f"{link.written}: {error}".removeprefix(": ")
    if isinstance(error, DataError):
        name = (
            link.written
            if Path(link.written).name == Path(error.file).name
            else relative(error.file, link.folder or Path())
        )
        message = f"{name}:{error.line}: {error.cause}" if error.line else f"{name}: {error.cause}"
    if isinstance(error, DataError) and error.line:
        place = Place(error.file, error.line, 1, error.line, 1)
        report.other_findings += (FileFinding("broken-link", "error", place, error.cause),)
    elif report.config_file and link.config_index is not None:
        place = report.config_file.place("kpis", link.config_index)
        report.other_findings += (FileFinding("broken-link", "error", place, message),)
        message += f" (linked in {report.config_file.path.name}:{place.line})"
    report.refuse("broken-link", message, link.span)


def _why_unlinked(nearest: ConfigFile | None, applying: ConfigFile | None) -> str:
    if nearest and not applying:
        return f"no data is linked: the `include` of {nearest.path.name} leaves this document out"
    return "no data is linked: pass --kpis FILE, or name it as `kpis` in the front matter or in tieout.toml"
