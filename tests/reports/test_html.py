import re
import shutil

import pytest

from project_support import KPIS, LINK, WRONG

MARKUP = "<img src=x onerror=document.title=1>"
DATA = KPIS | {
    f"{MARKUP} pipes_km": 14.2,
    "private_bonus_eur": 991177,
    "sources": {"mf": {"title": MARKUP, "url": "javascript:document.title=1"}},
    "pay": {"cost_czk": 57500000, "formula": "11,500 * 5,000 CZK", "assumptions": [MARKUP], "sources": ["mf"]},
}
TEXT = f"""{LINK}# Results

<!-- a private note -->
<script>document.title = 1</script>

{WRONG}
- The pipes are 14.2 km long.
- The pay costs <cite source="pay.cost_czk">CZK 57.5 million</cite>.

| Measure | Value, with 12,480 active customers |
|---|---|
| Revenue | $48.2 million |
"""


@pytest.fixture
def page_file(tieout, tmp_path):
    tieout(f"check {tmp_path / 'r.md'} --format html -o page.html", {"kpis.json": DATA, "r.md": TEXT})
    return tmp_path / "page.html"


def test_the_page_holds_only_what_a_reviewer_should_see(page_file, tmp_path):
    html = page_file.read_text(encoding="utf-8")
    assert "11,500 * 5,000 CZK" in html
    for hidden in ("private", "991", "<!--", "<script", "<img", "javascript:", tmp_path.name):
        assert hidden not in html


def test_every_link_leads_somewhere_also_with_several_documents(tieout):
    html = tieout("check --format html", {"kpis.json": DATA, "a.md": TEXT, "d/a.md": TEXT, "d/kpis.json": DATA}).out
    anchors = re.findall(r' id="([^"]+)"', html)
    assert len(anchors) == len(set(anchors)) >= 20
    assert set(re.findall(r'href="#([^"]+)"', html)) == set(anchors)


def test_a_broken_link_shows_no_folder(tieout, tmp_path):
    html = tieout(f"check r.md --kpis {tmp_path / 'gone.json'} --format html", {"r.md": WRONG}).out
    assert "gone.json: there is no such file" in html
    assert tmp_path.name not in html


def test_in_a_browser(page_file):
    api = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    with api.sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        page, requests = browser.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(page_file.as_uri())
        page.click(".document a:has-text('57.5')")
        assert f"Assumes: {MARKUP}" in page.inner_text(":target")
        assert (page.title(), page.locator("img").count(), len(requests)) == ("Validation report", 0, 1)
        assert page.inner_text(".document a.contradicted").startswith("4.1%✗")
        page.emulate_media(media="print")
        page.set_viewport_size({"width": 670, "height": 900})
        assert page.locator(".evidence").is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 670
