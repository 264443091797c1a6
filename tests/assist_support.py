"""A model service on loopback that speaks Gemini's and OpenAI's protocols, for the real SDKs to talk to."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import pytest

KEY = "test-key-0123456789abcdef"
# No words name these keys, and the several alike leave the rules nothing to guess by.
DATA = {"x1": 0.032, "x2": 0.614, "kappa": 847, "omega_usd": 48213000, "sigma_usd": 31540000}
DATA |= {"zeta": 655, "theta": 731, "iota": 1188, "rho": 1302, "tau": 788, "psi": 1533}
SURVEY = """# Resident survey

We asked 1,240 households in March 2025. 64% of residents support the network and 21% oppose it.

The pipe route is 4.3 km long. Digging will take 14 months.

Shopkeepers fear that roadworks will keep customers away.
"""


class Raw(NamedTuple):
    """A response as it goes on the wire."""

    status: int = 200
    body: object = ""
    headers: tuple = ()


class Ended(NamedTuple):
    """A reply that the service cut off or blocked."""

    gemini: str
    openai: str


class Call(NamedTuple):
    path: str
    headers: dict
    body: dict
    instructions: str
    data: dict
    task: str  # the name of the first field of the reply that it asks for


class FakeService(ThreadingHTTPServer):
    """`respond` is given each call, and returns the model's reply (JSON or text), a `Raw` or an `Ended`."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.calls = []
        self.respond = lambda call: {"answers": []}
        self.released = threading.Event()  # for a reply that a test holds back
        self.provider = "gemini"

    @property
    def settings(self):
        address = f"http://127.0.0.1:{self.server_port}" + "/v1" * (self.provider == "openai")
        return {"provider": self.provider, "endpoint": address, "model": "fake", "retries": 0}

    @property
    def sent(self):
        return json.dumps([call.body for call in self.calls], ensure_ascii=False)

    def answer_sentences(self, answers, *, evidence=False):
        """`answers` maps words of a sentence to what the model says of it, or to a function of the item."""

        def respond(call):
            found = []
            for item in call.data["items"]:
                for words, said in answers.items():
                    if words in item["sentence"] and ("paragraphs" in item) == evidence:
                        said = said(item) if callable(said) else said
                        found += [{"id": item["id"], **each} for each in (said if isinstance(said, list) else [said])]
            return {"answers": found}

        self.respond = respond


def proposal(quote, expression="", opinion="none", keys=(), reason="", confidence=0.9):
    fields = {"opinion": opinion, "keys": list(keys), "reason": reason, "confidence": confidence}
    return {"quote": quote, "expression": expression, **fields}


def judgement(quote, stance="agrees", *, within=None, **fields):
    """Of the paragraph that holds the quote, or else the words `within`."""
    said = {"quote": quote, "relevance": "relevant", "stance": stance, "confidence": 0.9}
    return lambda item: [
        {"paragraph": each["paragraph"], **said, **fields}
        for each in item["paragraphs"]
        if (within or quote) in each["text"]
    ]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        is_gemini = self.path.endswith(":generateContent")
        if is_gemini:
            instructions, data = (part["parts"][0]["text"] for part in (body["systemInstruction"], *body["contents"]))
            schema = body["generationConfig"]["responseJsonSchema"]
        else:
            instructions, data = (message["content"] for message in body["messages"])
            schema = body["response_format"]["json_schema"]["schema"]
        headers = {name.lower(): value for name, value in self.headers.items()}
        call = Call(self.path, headers, body, instructions, json.loads(data), next(iter(schema["properties"])))
        self.server.calls.append(call)
        reply = self.server.respond(call)
        status, content, headers = reply if isinstance(reply, Raw) else Raw(200, _enveloped(reply, is_gemini))
        content = (content if isinstance(content, str) else json.dumps(content)).encode()
        with suppress(ConnectionError):  # the client gave up
            self.send_response(status)
            for name, value in (("Content-Type", "application/json"), ("Content-Length", len(content)), *headers):
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass


def _enveloped(reply, is_gemini):
    ending = reply if isinstance(reply, Ended) else Ended("STOP", "stop")
    text = '{"answ' if isinstance(reply, Ended) else reply if isinstance(reply, str) else json.dumps(reply)
    if is_gemini:
        return {
            "candidates": [{"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": ending.gemini}]
        }
    return {
        "choices": [{"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": ending.openai}]
    }


@pytest.fixture
def service(monkeypatch, tmp_path_factory):
    """A running fake, which the environment points every command at. That alone must not turn assistance on."""
    fake = FakeService()
    threading.Thread(target=fake.serve_forever, args=(0.01,), daemon=True).start()

    def use(provider):
        fake.provider = provider
        for name, value in fake.settings.items():
            monkeypatch.setenv(f"TIEOUT_{name.upper()}", str(value))

    fake.use = use
    use("gemini")
    for name in ("GEMINI_API_KEY", "GOOGLE_API_KEY", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TIEOUT_API_KEY", KEY)
    fake.cache = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("TIEOUT_CACHE_DIR", str(fake.cache))
    yield fake
    fake.released.set()
    fake.shutdown()
    fake.server_close()


@pytest.fixture(params=["gemini", "openai"])
def any_service(service, request):
    service.use(request.param)
    return service


def outcome(run, text):
    """The first document's claims and findings, each by the words that it is on."""
    document, lines = run.documents[0], text.split("\n")

    def words(item):
        start, end = item["range"]["start"], item["range"]["end"]
        return lines[start["line"] - 1][start["column"] - 1 : end["column"] - 1]

    return tuple({words(item): item for item in document[name]} for name in ("claims", "findings"))
