import pytest

from prose_support import find, passage, texts, written
from tieout.prose.model import Cell
from tieout.prose.readers import read_document


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"1{,}376 and 5\% and $-0.52$, 3--4", "1,376 and 5% and -0.52, 3–4"),
        (r"5~km, 12\,480, $85.0\pm1.9$, $85.0_{\pm 1.9}$", "5\xa0km, 12\u202f480, 85.0±1.9, 85.0± 1.9"),
        (r"\SI{75.2}{\percent}, \qty[a=1]{3}{\mega\watt\hour\per\year}", "75.2 %, 3 MWh/yr"),
        (r"\num{1376}, \num{5 +- 1}, \SIrange{1}{2}{\meter}", "1376, 5 ± 1, 1–2 m"),
        (r"CO$_2$, $R^2$, $3\times10^{-4}$, 4$^{*}$, 5$^2$", "CO2, R², 3×10⁻⁴, 4\ufffc, 5\ufffc"),
        (r"A\label{t:1} \ref{t:2} \citep[p.~3]{a2020} \url{http://a/%20} B", "A \ufffc \ufffc \ufffc B"),
        (r"A\vspace{2pt}\vskip 3pt\looseness=-1 \includegraphics[width=.5\textwidth]{4} B\\[2pt] C", "A B C"),
        (r"\textcolor{red!50}{5} {\bf 6} \best{7} \texttt{a\_b} \verb|x=1|", "5 6 7 a_b \ufffc"),
        ("It is 5 % not 6\n  and 7\\iffalse 8\\fi.", "It is 5 and 7."),
        (r"M\"uller, \v{c}ist\'y", "Müller, čistý"),
        (r"\newcommand{\m}{\textsc{Foo}}\def\acc{85.3} \m{} has \acc", "Foo has \ufffc"),
        (r"A \begin{equation}x=3\end{equation} \[y=4\] B", "A \ufffc \ufffc B"),
        ("\\providecommand{\\tight}{%\n\\setlength{\\itemsep}{0pt}}\\tight \\hypertarget{a1}{B}", "B"),
        (r"A stray { and $ cost 5", "A stray and cost 5"),
    ],
)
def test_text(source, text):
    assert texts("a.tex", source) == [text]


def test_text_is_traced_to_its_source():
    document = read_document("a.tex", "We have\r\n  \\textbf{1{,}376}\\% of it")
    assert written(document, find(document, "1,376%")) == r"1{,}376}\%"


def test_an_argument_may_hold_several_paragraphs():
    assert texts("a.tex", "12 \\revised{\n\n34 }") == ["12", "34"]


def test_structure():
    source = r"""\documentclass[11pt]{article}\usepackage[english,ngerman]{babel}\geometry{margin=2cm}
\begin{document}\section{A}\subsection*{B}
One\footnote{Note 3.} more. Two:
\begin{itemize}\item x \begin{enumerate}\item[2.] y\end{enumerate}\end{itemize}
\begin{verbatim} 5 { \end{verbatim}
\end{document} 6"""
    assert texts("a.tex", source) == ["A", "B", "One\ufffc more. Two:", "Note 3.", "x", "y"]
    assert passage("a.tex", source, "x")[2:4] == (("A", "B"), "Two:")
    assert passage("a.tex", source, "y").lead_in == "x"
    assert read_document("a.tex", source).language == "de"


def test_table():
    source = r"""\begin{table}[ht]\setlength\tabcolsep{4pt}\resizebox{0.5\textwidth}{!}{%
\begin{tabular}{@{}llrr@{}}\toprule
 & & \multicolumn{2}{c}{Accuracy} \\ \cmidrule(lr){3-4}
Family & Model & dev & \shortstack{test\\set} \\ \midrule
\multicolumn{4}{l}{\emph{Ours}} \\
\multirow{2}{*}{A} & x & 1.5 & 2.5 \\[2pt]
 & y & 3.5 & \textbf{4.5} \\ \bottomrule
\end{tabular}}\caption{Scores (\%).}\end{table}"""
    cell = passage("a.tex", source, "4.5")
    assert cell.cell == Cell(4, 3, "Ours A y", "Accuracy test set", "Family")
    assert cell.lead_in == "Scores (%)."
