"""Random edits, saves and reruns against a running server, whose diagnostics must equal a fresh check's."""

import json
import random
import subprocess

from lsprotocol import types

from lsp_support import KPIS
from project_support import COMMAND
from tieout.project.baselines import VERSIONS_KEPT

REPORT = "report.md"
LONGEST_TEXT = 1000
SCRAPS = [*"0123456789 .,%*`#|-$", "\n", "\n\n", "\r\n", "\r", "\u2028", "\f", "📈", "č", "**", "not ", "<!--", "-->"]


class Soak:
    def __init__(self, editor, seed):
        self.editor, self.random = editor, random.Random(seed)
        self.versions = [KPIS]

    async def start(self):
        self.editor.write("tieout.toml", 'kpis = "kpis.json"\n')
        self.editor.write("kpis.json", KPIS)
        self.editor.open(REPORT, "".join(self._sentence() for _ in range(20)))
        await self._settle()

    async def step(self):
        editor, luck = self.editor, self.random.random()
        if luck < 0.02:
            await self._rerun()
        elif luck < 0.1:
            editor.save(REPORT)
        else:
            self._edit()
            if luck < 0.25:  # a request makes the server check this very version
                await editor.client.text_document_hover_async(
                    types.HoverParams(editor.id(REPORT), types.Position(0, 0))
                )

    async def served(self):
        await self._settle()
        editor = self.editor
        return sorted(
            (*editor.offsets(REPORT, each.range), each.code, each.message) for each in await editor.diagnostics(REPORT)
        )

    def fresh(self, *, with_history):
        """With history, the command gets the versions that the server remembers, so `stale` must agree too."""
        editor, earlier = self.editor, self.versions[:-1]
        editor.write(REPORT, editor.texts[REPORT])
        since = []
        for number, data in enumerate([*earlier[:0:-1][: VERSIONS_KEPT - 2], *earlier[:1]] if with_history else ()):
            editor.write(f".earlier/{number}/kpis.json", data)
            since += ["--since", f".earlier/{number}"]
        done = subprocess.run(
            [*COMMAND, "check", REPORT, "--format", "json", *since], cwd=editor.folder, capture_output=True
        )
        [document] = json.loads(done.stdout)["documents"]
        text = editor.texts[REPORT]
        starts = [0, *(at + 1 for at, sign in enumerate(text) if sign in "\r\n" and text[at : at + 2] != "\r\n")]
        return sorted(
            (
                *(starts[at["line"] - 1] + at["column"] - 1 for at in each["range"].values()),
                each["code"],
                each["message"],
            )
            for each in document["findings"]
        )

    async def _settle(self):
        """The answer comes after the diagnostics of the data as it now is."""
        await self.editor.client.text_document_diagnostic_async(types.DocumentDiagnosticParams(self.editor.id(REPORT)))

    async def _rerun(self):
        data = self.versions[-1] | {"revenue_usd": 48_000_000 + 1000 * len(self.versions)}
        key = self.random.choice(["lcoh_dh_median", "lcoh_hp_median", "churn_rate", "gross_margin"])
        self.versions.append(data | {key: float(f"{KPIS[key] * self.random.uniform(0.8, 1.2):.3g}")})
        self.editor.write("kpis.json", self.versions[-1])
        await self._settle()

    def _edit(self):
        text, edits, pick = self.editor.texts[REPORT], [], self.random
        for _ in range(pick.choice([1, 1, 1, 3])):
            start = pick.randint(0, len(text))
            if is_sentence := pick.random() < 0.3:
                start = text.rfind("\n", 0, start) + 1
            end = min(
                start + (150 if len(text) > LONGEST_TEXT else 0 if is_sentence else pick.choice([0, 1, 4])), len(text)
            )
            start, end = (at - (text[max(at - 1, 0) : at + 1] == "\r\n" and at > 0) for at in (start, end))
            edits.append((start, end, self._sentence() if is_sentence else pick.choice(["", *SCRAPS])))
            text = text[:start] + edits[-1][2] + text[end:]
        self.editor.splice(REPORT, *edits)

    def _sentence(self):
        data, pick = self.random.choice(self.versions[-3:]), self.random
        slip = pick.choice([1, 1, 1.3])
        return pick.choice(
            [
                f"Churn was {data['churn_rate'] * slip:.1%}.",
                f"📈 Gross margin was **{data['gross_margin'] * slip:.1%}**.",
                f"The LCOH of DH is {data['lcoh_dh_median'] * slip:.1f}.",
                f'- Heat pumps cost <cite source="lcoh_hp_median">{data["lcoh_hp_median"] * slip:.1f}</cite>.',
                f"We signed {pick.randint(100, 999)} resellers.",
                "Heat pumps are cheaper than district heating.",
                "## District heating",
            ]
        ) + pick.choice([" ", "\n", "\n\n", "\n\n", "\r\n\r\n", "\r\n\r\n"])
