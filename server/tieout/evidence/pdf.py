"""The text of a PDF, page by page."""

from __future__ import annotations

import io
import logging

from pypdf import PdfReader
from pypdf.errors import DependencyError, FileNotDecryptedError

from tieout.prose.model import DocumentError

MOST_PAGES = 1000

logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it logs each flaw that it works around


def pdf_pages(content: bytes) -> list[str]:
    """Raises DocumentError."""
    try:
        pages = PdfReader(io.BytesIO(content)).pages
        count = len(pages)
        texts = [page.extract_text() for page in pages] if count <= MOST_PAGES else []
    except (FileNotDecryptedError, DependencyError):
        raise DocumentError("the PDF is encrypted; save a copy with no password") from None
    except Exception as error:  # a damaged file raises errors of every kind
        raise DocumentError(f"it cannot be read as a PDF ({error})") from None
    if count > MOST_PAGES:
        raise DocumentError(f"the PDF has {count:,} pages; the limit is {MOST_PAGES:,}")
    if not any(map(str.strip, texts)):
        raise DocumentError("the PDF holds no text; a scan needs text recognition first")
    return texts
