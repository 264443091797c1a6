"""From a question to results: the model proposes, and we retrieve and calculate."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cache, partial
from itertools import permutations

from tieout.assist.drafts import Slot, phrases, slot_of, unmarked
from tieout.assist.guards import Rejected, fact_as_sent, literals_of, plain_words, read_proposal, value_of
from tieout.assist.model import Model
from tieout.assist.review import Run
from tieout.assist.summary import as_document, facts_about
from tieout.assist.tasks import Reply, Task
from tieout.checks.checker import Checker
from tieout.checks.prose import locale_of
from tieout.claims.evaluator import Quantity
from tieout.claims.expressions import Constant, Expression, Ref, keys_of, with_leaves
from tieout.evidence.paragraphs import find_words
from tieout.evidence.statements import Locale, read_statements
from tieout.facts.factset import FactSet
from tieout.facts.model import Fact
from tieout.language.figures import Figure
from tieout.language.lexicon import lexicon, word_file
from tieout.language.spans import Span
from tieout.language.units import PROPORTIONS
from tieout.prose.model import Passage

FACTS_FOR_QUESTION, FACTS_FOR_TARGET = 16, 6
MOST_TARGETS = MOST_RESULTS = 8
MOST_ASSUMPTIONS = 4


class Reading(Reply):
    quantities: list[str]
    targets: list[str]


class Calculation(Reply):
    name: str
    expression: str
    assumptions: list[str]


class Plan(Reply):
    calculations: list[Calculation]
    missing: list[str]


READ_QUESTION = Task(
    """You read a question or a proposal that is to be answered from a set of data.
quantities: each amount that it states, copied exactly, with its unit.
targets: short search phrases for the data that an answer needs, such as who is affected, how many they are,
and the total to compare with. Give each in the question's language and in English.""",
    Reading,
)
PLAN = Task(
    """You choose the results that answer a question. You calculate nothing yourself.
calculations: each has a short name with no numbers, in the given language, and an expression over the facts' keys.
- Where a fact already is the result, the expression is its key alone.
- Otherwise it is a formula with + - * / sum mean min max. Its only numbers are the question's quantities, in full
  (2000000, or 5%), and unit factors such as 12 months a year. A share is `a / b`, never times 100.
- assumptions: what the formula takes for granted, in words.
missing: what the question asks for and these facts cannot give, in a few words each, in the language that is given.""",
    Plan,
)


@cache
def unit_factors() -> frozenset[float]:
    """How many of one unit make another: 12, 365, 1000."""
    factors = {1.0, 100.0, *(scale.size for scale in lexicon("en").scales.values())}
    for dimension, sizes in word_file("units")["dimensions"].items():
        ratios = (larger / smaller for larger, smaller in permutations(sizes.values(), 2) if larger > smaller)
        factors.update(map(int, ratios) if dimension == "time" else ratios)
    return frozenset(factors)


async def calculate(
    question: str, language: str, checker: Checker, model: Model, run: Run
) -> tuple[list[Slot], tuple[str, ...]]:
    """The question's own figures and the results; and what is missing."""
    locale = locale_of(as_document(question, language))
    reading = await model.ask(READ_QUESTION, {"question": question})
    figures = _quantities(question, locale, reading.quantities)
    searches = [(question, FACTS_FOR_QUESTION)]
    searches += [(unmarked(target)[:100], FACTS_FOR_TARGET) for target in reading.targets[:MOST_TARGETS]]
    offered: dict[str, Fact] = {}
    for words, limit in searches:
        offered |= {fact.key: fact for fact in await run(partial(facts_about, words, language, checker, limit))}
    given = [Slot("given", "", question[slice(*each.whole)], phrases(language)["given"]) for each in figures]
    data = {
        "question": question,
        "language": phrases(language)["language"],
        "quantities": [slot.text for slot in given],
        "facts": [fact_as_sent(fact) for fact in offered.values()],
    }
    plan = await model.ask(PLAN, data)
    known = " ".join((question, *(label for fact in offered.values() for label in fact.labels))).replace("_", " ")
    results, missing = [], [plain_words(what, locale, known) or question for what in plan.missing[:MOST_RESULTS]]
    for calculation in plan.calculations[:MOST_RESULTS]:
        try:
            results.append(_result(calculation, offered, figures, locale, known))
        except Rejected:
            missing.append(plain_words(calculation.name, locale, known) or question)
    return given + results, tuple(dict.fromkeys(missing if results or missing else [question]))


def _quantities(question: str, locale: Locale, quotes: Sequence[str]) -> list[Figure]:
    """We read the values. The model only tells which of the doubtful numbers ("two stations") are amounts."""
    quoted = [span for words in quotes if (span := find_words(words, question, Span(0, len(question))))]
    statements = read_statements(Passage("paragraph", question), locale)
    figures = (named.figure for statement in statements for named in statement.figures)
    return [figure for figure in figures if not figure.tentative or any(map(figure.span.overlaps, quoted))]


def _result(
    calculation: Calculation, offered: Mapping[str, Fact], figures: Sequence[Figure], locale: Locale, known: str
) -> Slot:
    expression = read_proposal(calculation.expression, offered, literals_of(figures) | unit_factors())
    quantity = value_of(expression, offered)
    if not isinstance(quantity.value, Decimal):
        raise Rejected("the result is not a number")
    shown = quantity if quantity.unit.dimension else _in_given_unit(expression, quantity, offered, figures)
    slot = slot_of(expression, FactSet(list(offered.values())), locale[0], shown)
    if isinstance(expression, Ref):
        return slot
    remarks = (plain_words(each, locale, f"{known} {slot.working}") for each in calculation.assumptions)
    name = plain_words(calculation.name, locale, known)
    return slot._replace(name=name or slot.name, assumptions=tuple(filter(None, remarks))[:MOST_ASSUMPTIONS])


def _in_given_unit(
    expression: Expression, plain: Quantity, offered: Mapping[str, Fact], figures: Sequence[Figure]
) -> Quantity:
    """A head count times the question's 5,000 CZK is in CZK, and that over a budget is a share."""
    units = {
        Decimal(repr(figure.value * figure.unit.scale)): figure.unit._replace(
            scale=1.0, per="", per_factor=1.0, symbol=figure.unit.symbol.partition("/")[0]
        )
        for figure in figures
        if figure.unit.dimension not in PROPORTIONS
    }

    def dressed(leaf: Ref | Constant) -> Expression:
        is_given = isinstance(leaf, Constant) and isinstance(leaf.value, Decimal) and leaf.value in units
        return Constant(leaf.value, units[Decimal(leaf.value)]) if isinstance(leaf, Constant) and is_given else leaf

    quantity = value_of(with_leaves(expression, dressed), offered)
    has_no_other = not any(offered[key].unit.dimension for key in keys_of(expression))
    is_certain = quantity.value == plain.value and (has_no_other or quantity.unit.dimension == "fraction")
    return quantity if is_certain else plain
