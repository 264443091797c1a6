import pytest

from tieout.prose.sentences import split_sentences


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("en", "It costs approx. 75.2 EUR.|That is low."),
        ("en", "DH vs. HP is close.|📈 It won."),
        ("en", "Revenue was 5 mil. EUR in total.|Costs were 4 mil.|The rest is profit."),
        ("en", "Churn was 3.2.|Margin was 61.4%.|Is it 5?|Yes!"),
        ("en", "Revenue was $48.2M.|2025 was better."),
        ("en", "It rose.\ufffc|It fell."),
        ("en", "See Fig. 3 for details.|Output was 12 MW.|HP gave 9."),
        ("en", 'It took 5 s.|The gain is 2 pp.|So far.|(It fell.)|He said "fine."|We agree.'),
        ("de", "Am 16. Januar lag er bei ca. 5 Mio. Euro bzw. 3 Mrd. USD.|Das ist z. B. Rekord."),
        ("de", "Im 3. Quartal waren es 12.|Der Rest blieb bei 4 Mio.|Die Kosten sanken."),
        ("de", "Es gab 2 Mio. Kunden, d. h. Rekord.|Gut."),
        ("cs", "Dne 16. ledna to bylo 57,5 mil. Kč a 3 mld. korun.|Je to cca 5 tis. Kč na osobu."),
        ("cs", "Od 1. 1. 2026 vzroste o 5 %.|Počet je 12.|Náklady klesnou."),
        ("xx", "One is 1.|Two is 2."),
    ],
)
def test_sentence_boundaries(language, marked):
    text = marked.replace("|", " ")
    assert [text[start:end] for start, end in split_sentences(text, language)] == marked.split("|")


def test_blank_text_has_no_sentences():
    assert split_sentences("  ", "en") == []


def test_an_enormous_paragraph_splits_as_its_parts_do():
    sentences = [f"Site {number} cost approx. {number}.5 EUR (see p. 3)." for number in range(900)]
    text = " ".join(sentences)
    assert [text[start:end] for start, end in split_sentences(text, "en")] == sentences
