"""What LaTeX's commands and environments mean for the text."""

from __future__ import annotations


def _pairs(listing: str) -> dict[str, str]:
    return dict(pair.split("=", 1) for pair in listing.split())


def _each(names: str, value: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), value)


SYMBOLS = {
    **_pairs(
        "%=% $=$ &=& #=# _=_ {={ }=} pm=± textpm=± times=× texttimes=× cdot=· approx=≈ simeq=≈ sim=~ le=≤ leq=≤ "
        "leqslant=≤ ge=≥ geq=≥ geqslant=≥ ne=≠ neq=≠ ll=≪ gg=≫ lt=< gt=> textless=< textgreater=> to=→ rightarrow=→ "
        "uparrow=↑ downarrow=↓ infty=∞ euro=€ texteuro=€ pounds=£ textsterling=£ textdollar=$ yen=¥ textdegree=° "
        "degree=° circ=° textperthousand=‰ textminus=− textendash=– textemdash=— ldots=… dots=… textasciitilde=~ "
        "texttildelow=~ textasciicircum=^ textbackslash=\\ textbar=| slash=/ S=§ checkmark=✓ cmark=✓ xmark=✗ "
        "alpha=α beta=β gamma=γ delta=δ Delta=Δ epsilon=ε varepsilon=ε eta=η theta=θ kappa=κ lambda=λ mu=μ textmu=µ "
        "pi=π rho=ρ sigma=σ tau=τ phi=φ chi=χ omega=ω Omega=Ω ss=ß o=ø aa=å ae=æ l=ł glqq=„ grqq=“ LaTeX=LaTeX "
        "TeX=TeX eg=e.g. ie=i.e. log=log ln=ln max=max min=min percent=%"
    ),
    **_each("; : > quad qquad space enspace hfill newline linebreak and", " "),
    **dict.fromkeys(" \n\r\t", " "),
    **_each(", thinspace", "\u202f"),
    "nobreakspace": "\xa0",
}
LIGATURES = {"~": "\xa0", "--": "–", "---": "—", "``": "“", "''": "”", "{,}": ",", "{.}": "."}
ACCENTS = _pairs("\"=\u0308 '=\u0301 `=\u0300 ^=\u0302 ~=\u0303 v=\u030c r=\u030a c=\u0327 H=\u030b")

# Arguments in order: [ an optional one, ( one in round brackets, - one to drop, t one that is text.
ARGUMENTS = {
    **_each(
        "! / - @ centering raggedright raggedleft noindent indent small footnotesize scriptsize tiny normalsize large "
        "Large LARGE huge Huge bf it em rm sc tt sf bfseries itshape scshape rmfamily sffamily ttfamily normalfont "
        "boldmath maketitle tableofcontents listoffigures listoftables newpage clearpage appendix smallskip medskip "
        "bigskip vfill protect relax xspace left right big Big displaystyle textstyle selectfont arraybackslash strut "
        "endhead endfirsthead endfoot endlastfoot makeatletter makeatother FloatBarrier allowbreak sloppy else fi",
        "",
    ),
    **_each("toprule midrule bottomrule hline addlinespace hdashline pagebreak printbibliography", "["),
    **_each(
        "label index vspace hspace phantom hphantom vphantom color rowcolor cellcolor arrayrulecolor cline hhline "
        "includegraphics input include bibliography bibliographystyle addbibresource pagestyle thispagestyle author "
        "date affiliation address email thanks keywords captionsetup sisetup hypersetup graphicspath noalign Xhline "
        "selectlanguage nocite todo lstinputlisting linespread pagenumbering documentclass cdashline",
        "[-",
    ),
    **_each("setlength addtolength setcounter addtocounter fontsize rule let", "[--"),
    **_each("definecolor specialrule addcontentsline rowcolors", "[---"),
    **_each("newenvironment renewenvironment", "-[[--"),
    "newcolumntype": "-[-",
    "cmidrule": "[(-",
    **_each(
        "emph textit textsl textsc textrm textsf textnormal textup text mbox hbox fbox underline uline ul hl mathrm "
        "mathit mathsf mathcal mathbb operatorname bar hat tilde overline makecell thead shortstack centerline "
        "enquote uv textsubscript ensuremath gls Gls ac acs acl textbf mathbf bm boldsymbol",
        "[t",
    ),
    **_each("textcolor colorbox hypertarget hyperlink href scalebox rotatebox raisebox parbox foreignlanguage", "[-[t"),
    "hyperref": "[t",
    "adjustbox": "-t",
    "makebox": "[[t",
    "resizebox": "--t",
    "texorpdfstring": "t-",
}
BOLD = {"textbf", "mathbf", "bm", "boldsymbol"}

# These print something that is not prose.
OPAQUE_ARGUMENTS = {
    **_each(
        "ref eqref pageref autoref cref Cref vref nameref cite citep citet citealp citealt citeauthor citeyear "
        "parencite textcite autocite footcite newcite url path doi Sexpr py sqrt tnote sout ding lstinline",
        "[[-",
    ),
    **_each("frac dfrac tfrac nicefrac binom", "--"),
    "footnotemark": "[",
}

HEADINGS = {"title": 1, "part": 2, "chapter": 3, "section": 4, "subsection": 5, "subsubsection": 6, "paragraph": 7}
HEADINGS |= {"subparagraph": 8, "frametitle": 7}
DEFINITIONS = {"newcommand", "renewcommand", "providecommand", "DeclareRobustCommand", "def"}

LISTS = {"itemize", "enumerate", "description", "compactitem", "compactenum"}
QUOTES = {"quote", "quotation", "displayquote"}
FLOATS = {"table", "sidewaystable", "wraptable", "subtable"}
TABLES = {
    **_each("tabular longtable tblr NiceTabular supertabular", "[-"),
    **_each("tabular* tabularx tabulary", "-[-"),
}
DISPLAYS = {"equation", "align", "alignat", "gather", "multline", "eqnarray", "displaymath", "flalign"}
SKIPPED = {"verbatim", "Verbatim", "lstlisting", "minted", "comment", "tikzpicture", "thebibliography", "algorithmic"}
SKIPPED |= {"filecontents", "CCSXML"}
ENVIRONMENT_ARGUMENTS = {
    **_each("minipage subfigure subtable adjustbox multicols spacing column otherlanguage", "[[[-"),
    **_each("wrapfigure wraptable", "[-[-"),
}

# siunitx: n is a number and u a unit.
QUANTITIES = {**_each("num tablenum", "n"), **_each("SI qty", "nu"), **_each("si unit", "u"), "numrange": "nn"}
QUANTITIES |= _each("SIrange qtyrange", "nnu")
UNITS = SYMBOLS | _pairs(
    "nano=n micro=µ milli=m centi=c kilo=k mega=M giga=G tera=T kibi=Ki mebi=Mi gibi=Gi per=/ squared=² cubed=³ "
    "meter=m metre=m gram=g kilogram=kg tonne=t second=s minute=min hour=h day=d year=yr watt=W joule=J volt=V "
    "ampere=A hertz=Hz kelvin=K celsius=°C degreeCelsius=°C liter=L litre=L byte=B bit=bit pascal=Pa newton=N "
    "mole=mol decibel=dB hectare=ha dollar=$ EUR=EUR us=µs"
)
LANGUAGES = {
    **_each("english british american UKenglish USenglish", "en"),
    **_each("german ngerman austrian naustrian swissgerman nswissgerman", "de"),
    **_pairs("czech=cs slovak=sk french=fr spanish=es italian=it dutch=nl polish=pl portuguese=pt swedish=sv"),
}
