import pytest

from tieout.evidence.library import Library, Query
from tieout.evidence.paragraphs import LONGEST_PARAGRAPH, find_words, read_paragraphs
from tieout.evidence.statements import read_statements, terms_of
from tieout.language.spans import Span
from tieout.prose.model import Passage
from tieout.prose.readers import read_document

ENGLISH = ("en", ".")


def paragraphs(text, name="notes.md"):
    return list(read_paragraphs(name, name, read_document(name, text), ENGLISH))


def search(library, sentence, top=4, **options):
    (statement,) = read_statements(Passage("paragraph", sentence), ENGLISH)
    return [(each.paragraph.text, each.is_filler) for each in library.search(Query(statement, **options), top)]


def test_words_and_a_figure_together_outrank_either_alone():
    both, words, figure = (
        "The boiler in the old hall weighs 38 t.",
        "The boiler weighs a lot.",
        "Cranes lift 38,000 kg.",
    )
    library = Library(paragraphs("\n\n".join([words, figure, "Nothing here.", both])))
    found = search(library, "The boiler weighs 38 t.", top=3)
    assert found[0] == (both, False)
    assert set(found[1:]) == {(words, False), (figure, False)}


def test_a_rare_word_counts_for_more():
    library = Library(paragraphs("The town is old.\n\nThe town is small.\n\nThe aquifer is deep.\n\nThe town is flat."))
    assert search(library, "The town has an aquifer.", top=1) == [("The aquifer is deep.", False)]


def test_neighbours_fill_up_the_list_and_say_so():
    library = Library(paragraphs("The aquifer is deep.\n\nLunch is served."))
    assert search(library, "An aquifer exists.") == [("The aquifer is deep.", False), ("Lunch is served.", True)]
    assert search(library, "Zebras graze.") == []


def test_a_section_or_a_source_narrows_the_search():
    library = Library(
        paragraphs("# Water\n\nWells are deep.\n\n# Oil\n\nWells are dry.") + paragraphs("Wells hum.", "b.md")
    )
    assert search(library, "Wells exist.", section=terms_of("Oil prices", "en")) == [("Wells are dry.", False)]
    assert len(search(library, "Wells exist.", section=terms_of("Summary", "en"))) == 3
    assert search(library, "Wells exist.", source="b.md") == [("Wells hum.", False)]


def test_a_long_paragraph_is_cut_between_sentences():
    found = paragraphs("The pump runs all day. " * 200)
    assert len(found) > 1
    assert all(len(each.text) <= LONGEST_PARAGRAPH and each.text.endswith("day.") for each in found)


def test_a_quote_knows_its_place_in_the_file():
    (paragraph,) = paragraphs("# Title\r\n\r\nFirst. The **pump**\r\nis not new. Last.")
    quote = paragraph.quote(paragraph.find("new"), "supports")
    assert quote.text == "The pump is not new."
    assert (quote.place.line, quote.place.column, quote.place.end_line, quote.place.end_column) == (3, 8, 4, 12)


@pytest.mark.parametrize(
    ("words", "exists"),
    [
        ("sold 1,847 units", True),
        (" sold\n1,847  units ", True),
        ("at 3.5%.", True),
        ("Sold 1,847 units", False),
        ("sold 1847 units", False),
        ("sold … units", False),
        ("847 units", False),
        ("sold 1", False),
        ("old", False),
        (".*", False),
        (" ", False),
    ],
)
def test_a_quote_must_be_exact_but_for_white_space(words, exists):
    text = "We sold\xa01,847 units at 3.5%."
    assert bool(find_words(words, text, Span(0, len(text)))) == exists
