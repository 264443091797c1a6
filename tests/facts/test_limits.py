import io
import subprocess
import sys
import zipfile

import pytest

from facts_support import refusal, values
from tieout.facts import limits

CAPPED_READ = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
from tieout.facts.readers import DataError, read_data
try:
    read_data(sys.argv[1], sys.stdin.buffer.read())
except DataError as error:
    print(error.cause)
"""


def nested(name, depth):
    opening = {"a.json": '{"a": ', "a.yaml": "{a: ", "a.toml": "{a = "}[name]
    return ("a = " if name == "a.toml" else "") + opening * depth + "1" + "}" * depth


def alias_bomb():
    levels = (f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(30))
    return "\n".join(["a0: &a0 [1]", *levels]).encode()


def zip_bomb():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(30 * 2**20))
    return stream.getvalue()


@pytest.mark.parametrize("name", ["a.json", "a.yaml", "a.toml"])
def test_deep_nesting_is_read(name):
    assert list(values(name, nested(name, 200)).values()) == [1]


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are those of Linux")
@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.json", lambda: nested("a.json", 100_000).encode()),
        ("a.yaml", lambda: nested("a.yaml", 100_000).encode()),
        ("a.toml", lambda: nested("a.toml", 100_000).encode()),
        ("a.toml", lambda: b"a." * 100_000 + b"a = 1"),
        ("a.yaml", alias_bomb),
        ("a.xlsx", zip_bomb),
        ("a.csv", lambda: b"1," * (limits.MAX_CELLS + 1)),
        ("a.json", lambda: b"[" + b"1," * limits.MAX_FACTS + b"1]"),
        ("a.csv", lambda: b"x," * 100_000 + b"\na,1" * 100_000),
        ("a.json", lambda: b'{"' + b"k" * 1_000_000 + b'": [' + b"1," * 100_000 + b"1]}"),
    ],
)
def test_input_past_a_limit_is_refused_within_caps_on_memory_and_time(name, make):
    result = subprocess.run([sys.executable, "-c", CAPPED_READ, name], input=make(), capture_output=True, check=True)
    assert b"limit" in result.stdout


@pytest.mark.parametrize("limit", ["MAX_FACTS", "MAX_FILE_BYTES"])
def test_too_much_data(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    assert "limit" in refusal("a.json", "[1, 2, 3]").cause


def test_a_line_of_digits():
    digits = "9" * 100_000
    assert values("a.json", f'{{"a": {digits}, "b": "{digits}"}}') == {"a": None, "b": digits}
