"""Field and column names that have a role in a data file, in English, German and Czech."""

from __future__ import annotations

import re
from functools import lru_cache


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


VALUE = _words("value val obs_value metric_value kpi_value wert hodnota")
FILLER = VALUE | _words("values data rows records items entries results metrics metrics_used kpis facts calculations")
UNIT = _words("unit units uom unit_of_measure einheit jednotka")
CURRENCY_OR_SCALE = _words("currency ccy scale währung waehrung měna mena")
METADATA = _words("meta metadata _meta info")
SETTINGS = _words("config configuration params parameters hyperparameters args settings tags")
ID = _words("id key code slug")
NAME = _words("name label title metric kpi indicator measure variable parameter item bezeichnung název nazev ukazatel")
DESCRIPTION = _words("label description title name desc beschreibung popis")
REMARK = _words("note notes comment comments remark remarks description desc source_id url anmerkung poznámka")
DECISION = _words("choice decision recommendation recommended chosen")
ATTRIBUTE = DECISION | _words("status result outcome verdict winner source")  # of a row, unless they lead it
DATE = _words("date datum")
PERIOD = DATE | _words("year fiscal_year fy quarter month week day period jahr quartal monat woche rok měsíc období")
ORDINAL = PERIOD | _words(
    "id decile quintile quartile percentile epoch step iteration round seed fold run trial hour grade level stage "
    "phase sprint wave tier zone ward line floor cohort version"
)
FORMULA = _words("formula formula_used")
INPUTS = _words("inputs inputs_used")
ASSUMPTIONS = _words("assumptions")
SOURCES = _words("source sources source_id source_ids sources_used")

TRUTH = {"true": True, "yes": True, "ja": True, "ano": True, "wahr": True, "pravda": True}
TRUTH |= {"false": False, "no": False, "nein": False, "ne": False, "falsch": False, "nepravda": False}
NO_VALUE = _words(
    "nan nil na <na> nat n/a n.a. n/m nm n.m. null inf -inf infinity -infinity #n/a #div/0! #value! #ref! #num! #name?"
)

MONTH = (
    r"(?:jan(?:uary?)?|feb(?:ruary?)?|mar(?:ch)?|märz|apr(?:il)?|ma[yi]|jun[ei]?|jul[yi]?|aug(?:ust)?"
    r"|sep(?:t|tember)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?)\b"
)
PERIOD_NAME = re.compile(rf"(?i)(?<!\d)(?:19|20)\d\d(?!\d)|\b(?:q[1-4]|fy? ?\d\d|{MONTH})")
SCALE = r"(?:thousands?|millions?|billions?|tausend|millionen|milliarden|mio|mrd|tis|mil|mld)\b"
CURRENCY = r"(?:[A-Z]{0,3}[$€£¥₹]|Rs\.?|(?:USD|EUR|GBP|CZK|CHF|JPY|CNY|RMB|CAD|AUD|INR|SEK|NOK|DKK|PLN|Kč)(?![A-Z]))"


@lru_cache(maxsize=2**14)
def role_name(name: str) -> str:
    """A name as the sets above spell it: "Fiscal Year" is `fiscal_year`."""
    return re.sub(r"[\s.:-]+", "_", name.casefold()).strip("_")
