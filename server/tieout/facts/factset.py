"""The facts of all the files that a document links."""

from __future__ import annotations

import fnmatch
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath

from tieout.facts import keys
from tieout.facts.datafile import DataFile
from tieout.facts.model import Fact, Place, Source
from tieout.facts.shapes import distinct_names, same_shapes, short_paths
from tieout.facts.vocabulary import DECISION
from tieout.language.units import unit_of

_REPEAT = re.compile(r"\.\[#\d+\]$")


class FactSet:
    def __init__(
        self, facts: Sequence[Fact], sources: Mapping[str, Source] | None = None, files: Sequence[DataFile] = ()
    ) -> None:
        self.facts = facts
        self.sources = sources or {}
        self.files = {file.name: file for file in files}
        unchanged = len(files) == 1 and facts is files[0].facts
        self._by_key = files[0].by_key if unchanged else {fact.key: fact for fact in facts}

    @property
    def keys(self) -> Collection[str]:
        return self._by_key.keys()

    def get(self, key: str) -> Fact | None:
        """The one fact that a key names, or None if it names none or several."""
        if fact := self._by_key.get(key):
            return fact
        found = self._named_by(key)
        return found[0] if len(found) == 1 else None

    def is_ambiguous(self, key: str) -> bool:
        return key not in self._by_key and len(self._named_by(key)) > 1

    def nearest_keys(self, key: str, limit: int = 3) -> list[str]:
        """What an ambiguous key could mean, else the keys that end in it, else those spelled most like it."""
        from rapidfuzz import fuzz, process

        if found := self._named_by(key):
            return [fact.key for fact in found[:limit]]
        endings = (f".{key}", f"#{key}")
        longer = [known for known in self._by_key if known.endswith(endings)]
        alike = process.extract(key, list(self._by_key), scorer=fuzz.ratio, limit=limit, score_cutoff=55)
        return list(dict.fromkeys([*longer[:limit], *(known for known, _, _ in alike)]))[:limit]

    def place(self, fact: Fact) -> Place | None:
        """None for a fact that no data file holds, such as a calculation."""
        file = self.files.get(fact.file)
        return file.locate(fact.address) if file and fact.address else None

    def facts_at(self, file: str, line: int, column: int | None = None) -> list[Fact]:
        """The facts whose value is at this position or, failing that, on this line."""
        found = self.files[file].facts_at(line, column) if file in self.files else []
        return [self._own(fact) for fact in found]

    def with_facts(self, extra: Iterable[Fact]) -> FactSet:
        return FactSet([*self.facts, *extra], self.sources, list(self.files.values()))

    def disagreements(self) -> list[tuple[Fact, Fact]]:
        """Pairs of facts from files of different shape that have one key and different values."""
        shapes = same_shapes(list(self.files.values()))
        if len(shapes) < 2:
            return []
        first: dict[str, Fact] = {}
        pairs = []
        for file in (shape[0] for shape in shapes if len(shape) == 1):
            for fact in file.facts:
                earlier = first.setdefault(fact.key, fact)
                if earlier is not fact and not fact.positional and _differ(earlier, fact):
                    pairs.append((self._own(earlier), self._own(fact)))
        return pairs

    def gaps(self) -> list[tuple[Fact, str]]:
        """The facts that should have a value and have none, each with the cause."""
        return [(self._own(fact), cause) for file in self.files.values() for fact, cause in file.gaps]

    def _own(self, fact: Fact) -> Fact:
        """This set's version of a file's fact."""
        return self._by_key.get(keys.qualify(self._short_paths[fact.file], fact.key)) or self._by_key[fact.key]

    def _named_by(self, key: str) -> list[Fact]:
        file, parts = keys.split(key)
        if not parts:
            return []
        found = self._spelled(file, parts)
        return found or (self._spelled(file, parts[:-1]) if len(parts) > 1 and parts[-1] == "value" else [])

    def _spelled(self, file: str, parts: Sequence[str]) -> list[Fact]:
        key = keys.join(parts)
        found = [
            fact for fact in self._by_folded_key.get(key.casefold(), []) if not file or _is_called(fact.file, file)
        ]
        return [fact for fact in found if keys.without_file(fact.key) == key] or found

    @cached_property
    def _short_paths(self) -> dict[str, str]:
        return short_paths(list(self.files))

    @cached_property
    def _by_folded_key(self) -> dict[str, list[Fact]]:
        """Also by the keys that several files or rows share, and a calculation's result by the id of its record."""
        index: dict[str, list[Fact]] = {}
        for fact in self.facts:
            key = keys.without_file(fact.key).casefold()
            index.setdefault(key, []).append(fact)
            if fact.positional and (repeat := _REPEAT.search(key)):
                index.setdefault(key[: repeat.start()], []).append(fact)
            if fact.working and fact.address:
                for alias in _record_names(fact) - {key}:
                    index.setdefault(alias, []).append(fact)
        return index


def _record_names(result: Fact) -> set[str]:
    """`calculations.pay_rise` and `pay_rise` for `calculations.pay_rise.cost_czk`."""
    parts = keys.split(result.key)[1]
    record = parts[:-1] if parts[-1] == result.address[-1] else parts
    identifier = [part for part in record if not part.isdigit()][-1:]
    return {keys.join(name).casefold() for name in (record, identifier) if name and not result.positional}


def _is_called(path: str, name: str) -> bool:
    """By the end of its path, with or without the extension."""
    whole = PurePath(path).as_posix()
    ending = "/" + PurePath(name).as_posix()
    return f"/{whole}".endswith(ending) or f"/{whole}".rpartition(".")[0].endswith(ending)


def _differ(one: Fact, other: Fact) -> bool:
    """Numbers differ by more than the rounding of the coarser one. Most texts describe their own file."""
    if isinstance(one.value, float) and isinstance(other.value, float):
        scales = [fact.unit.scale * fact.unit.factor for fact in (one, other)]
        rounding = max(10.0**-one.decimals * scales[0], 10.0**-other.decimals * scales[1]) / 2
        return one.value != other.value and abs(one.value * scales[0] - other.value * scales[1]) > rounding
    if isinstance(one.value, str) and isinstance(other.value, str):
        return one.key in DECISION and one.value.casefold() != other.value.casefold()
    return isinstance(one.value, bool) and isinstance(other.value, bool) and one.value != other.value


def combine(files: Sequence[DataFile], units: Mapping[str, str] | None = None) -> FactSet:
    """`units` maps globs, over a key or one of its labels, to the unit that those facts are in."""
    files = list({file.name: file for file in files}.values())
    facts = files[0].facts if len(files) == 1 else _told_apart(files)
    for glob, text in reversed(list((units or {}).items())):
        facts = _with_unit(facts, glob, text)
    return FactSet(facts, {name: source for file in files for name, source in file.sources.items()}, files)


def _told_apart(files: Sequence[DataFile]) -> list[Fact]:
    """Copies of the facts that say which file they are from."""
    holders = Counter(key for file in files for key in (*file.by_key, *file.ambiguous))
    paths = short_paths([file.name for file in files])
    in_dimension: dict[str, str] = {}
    for shape in same_shapes(files):
        if len(shape) > 1:
            in_dimension |= distinct_names([file.name for file in shape])
    facts = []
    for file in files:
        label = (in_dimension[file.name],) if file.name in in_dimension else ()
        note = () if label else (PurePath(file.name).stem,)
        prefix = keys.qualify(paths[file.name], "")
        for fact in file.facts:
            key = prefix + fact.key if holders[fact.key] > 1 else fact.key
            facts.append(fact.renamed(key, label + fact.labels, fact.notes + note))
    return facts


def _with_unit(facts: Sequence[Fact], glob: str, text: str) -> list[Fact]:
    unit = unit_of((), (text,))
    matches = matcher(glob)
    return [replace(fact, unit=unit) if matches(fact) else fact for fact in facts]


def matcher(glob: str) -> Callable[[Fact], bool]:
    """Whether an entry of `[units]` applies to a fact."""
    match = re.compile(fnmatch.translate(glob.replace("[", "[[]"))).match
    return lambda fact: (
        not isinstance(fact.value, str | bool)
        and any(map(match, (fact.key, keys.without_file(fact.key), *fact.labels)))
    )
