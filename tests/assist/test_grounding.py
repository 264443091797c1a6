import pytest

from assist_support import SURVEY, Raw, judgement, proposal

NOTES = {"notes/survey.md": SURVEY}
PARAPHRASE = "The trench for the pipe stays open for 14 months."
WORRY = "Retailers worry about the roadworks."
FEAR = "Shopkeepers fear that roadworks will keep customers away."


def paragraphs_sent(service):
    return [
        [each["text"] for each in item["paragraphs"]]
        for call in service.calls
        for item in call.data["items"]
        if "paragraphs" in item
    ]


def test_a_quote_backs_a_figure_in_other_words(assisted, any_service):
    assert assisted(PARAPHRASE, NOTES, "--model silent")[0]["14"]["verdict"] == "unverified"
    any_service.answer_sentences(
        {"trench": judgement("Digging will\n take  14 months", within="Digging")}, evidence=True
    )
    claims, findings = assisted(PARAPHRASE, NOTES)
    assert claims["14"]["verdict"] == "supported"
    assert claims["14"]["reason"] == "Assisted: notes/survey.md:5 says “Digging will take 14 months.”"
    assert not findings


def test_a_quote_backs_a_sentence_with_no_figure_and_is_shown_whole(assisted, service):
    service.answer_sentences({"Retailers": judgement("fear that roadworks")}, evidence=True)
    claim = assisted(WORRY, NOTES)[0][WORRY]
    assert (claim["verdict"], claim["quotes"][0]["text"]) == ("supported", FEAR)


@pytest.mark.parametrize(
    "lie",
    [
        judgement("Digging will take 15 months.", within="Digging"),
        judgement("Digging will take 14 months."),
        judgement("The pipe route is 4.3 km long."),
        judgement("Digging will take 14 months.", paragraph=99),
        judgement("", within="Digging"),
    ],
)
def test_a_lying_quote_supports_nothing(assisted, service, lie):
    service.answer_sentences({"trench": lie}, evidence=True)
    claims, findings = assisted(PARAPHRASE.replace("14", "15"), NOTES)
    assert (claims["15"]["verdict"], findings["15"]["code"]) == ("unverified", "unsourced")
    assert "15 months.”" not in assisted.run.out
    assert paragraphs_sent(service)


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("21% of residents support the network.", "21% oppose it"),
        ("We asked 1,240 households in 2023.", "We asked 1,240 households"),
        ("The roadworks close nine shops.", FEAR),
    ],
)
def test_a_true_quote_does_not_back_a_number_that_it_gives_to_something_else(assisted, service, text, quote):
    service.answer_sentences({text: judgement(quote)}, evidence=True)
    assert "supported" not in [claim["verdict"] for claim in assisted(text, NOTES)[0].values()]
    assert quote in str(paragraphs_sent(service))


def test_a_model_does_not_settle_sources_that_disagree(assisted, service):
    service.answer_sentences({"Digging": judgement("14 months")}, evidence=True)
    files = NOTES | {"notes/tender.md": "Digging will take 20 months."}
    assert assisted("Digging takes 14 months.", files)[1]["14"]["code"] == "doubtful"


@pytest.mark.parametrize("fields", [{"confidence": 0.59}, {"relevance": "unknown"}, {"relevance": "irrelevant"}])
def test_an_unsure_judgement_is_no_evidence(assisted, service, fields):
    service.answer_sentences({"trench": judgement("14 months", **fields)}, evidence=True)
    assert assisted(PARAPHRASE, NOTES)[0]["14"]["verdict"] == "unverified"


def test_the_least_confidence_is_a_setting(assisted, service):
    service.answer_sentences({"trench": judgement("14 months", confidence=0.5)}, evidence=True)
    assert assisted(PARAPHRASE, NOTES, "--min-confidence 0.4")[0]["14"]["verdict"] == "supported"


def test_evidence_against_the_sentence_is_reported_with_both_quotes(assisted, service):
    text = "Shopkeepers welcome the roadworks."
    service.answer_sentences({"welcome": judgement(FEAR, "disagrees")}, evidence=True)
    finding = assisted(text, NOTES)[1][text]
    assert (finding["code"], finding["severity"]) == ("doubtful", "warning")
    assert finding["message"] == f"Assisted: The report says “{text}”, but notes/survey.md:7 says “{FEAR}”"


def test_sources_that_disagree_are_reported_with_both_quotes(assisted, service):
    def both(item):
        return judgement("14 months")(item) + judgement("20 months", "disagrees")(item)

    service.answer_sentences({"trench": both}, evidence=True)
    claims, findings = assisted(PARAPHRASE, NOTES | {"notes/tender.md": "Laying the pipe needs 20 months."})
    assert claims["14"]["verdict"] == "unverified"
    assert "“Digging will take 14 months.”, but notes/tender.md:1 says “Laying" in findings["14"]["message"]


def test_each_claim_of_a_sentence_needs_evidence_of_its_own(assisted, service):
    service.answer_sentences({"trench": judgement("Digging will take 14 months.")}, evidence=True)
    claims, _ = assisted("The trench for the pipe stays open for 14 months, then 30 months.", NOTES)
    assert (claims["14"]["verdict"], claims["30"]["verdict"]) == ("supported", "unverified")


def test_a_citation_is_backed_only_by_the_source_that_it_names(assisted, service):
    files = NOTES | {"notes/tender.md": "The roadworks begin in the north."}
    service.answer_sentences({"Retailers": judgement(FEAR)}, evidence=True)
    words = "worry about the roadworks"
    claims, findings = assisted(f'Retailers <cite source="notes/survey.md">{words}</cite>.', files)
    assert (claims[words]["verdict"], findings) == ("supported", {})
    claims, findings = assisted(f'Retailers <cite source="notes/tender.md">{words}</cite>.', files)
    assert findings[words]["message"] == "Assisted: nothing in notes/tender.md was found to back this"


def test_a_fault_is_not_taken_for_a_lack_of_evidence(assisted, service):
    service.respond = lambda call: Raw(500)
    assert assisted('Retailers <cite source="notes/survey.md">worry about the roadworks</cite>.', NOTES) == ({}, {})


def test_a_shortfall_widens_the_search_three_times_and_no_further(assisted, service):
    notes = "\n\n".join(f"Retailers of street {'x' * number} discussed the roadworks." for number in range(1, 40))
    assisted(WORRY, {"notes/minutes.md": notes})
    rounds = paragraphs_sent(service)
    assert [len(each) for each in rounds] == [4, 4, 4, 4]
    assert len({text for each in rounds for text in each}) == 16


def test_a_retry_leaves_the_section(assisted, service):
    notes = f"# Traffic\n\nThe roadworks close a lane.\n\n# Trade\n\n{FEAR}"
    service.answer_sentences({"Retailers": judgement(FEAR)}, evidence=True)
    claims, _ = assisted(f"# Traffic\n\n{WORRY}", {"notes/minutes.md": notes})
    assert paragraphs_sent(service) == [["The roadworks close a lane."], [FEAR]]
    assert claims[WORRY]["verdict"] == "supported"


def test_a_filler_is_shown_as_one_and_never_sent(assisted, service):
    claims, _ = assisted("The pipe needs 912 welds.", NOTES)
    assert [quote["role"] for quote in claims["912"]["quotes"]] == ["candidate", "filler", "filler"]
    assert paragraphs_sent(service) == [["The pipe route is 4.3 km long. Digging will take 14 months."]]


def test_what_the_data_decides_needs_no_source(assisted, service):
    service.answer_sentences({"pipe": proposal("847", "kappa")})
    assert assisted("The pipe needs 847 welds.", NOTES)[0]["847"]["verdict"] == "supported"
    assert not paragraphs_sent(service)
