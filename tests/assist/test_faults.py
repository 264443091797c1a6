import os
import socket
import threading

import pytest

from assist_support import KEY, Ended, Raw, proposal
from tieout.assist.faults import Breaker, Fault
from tieout.project.answers import LIFETIME

TEXT = 'Sign-ups were <cite source="kappa">900</cite>.\n\nWe signed 912 resellers.'


def error(status, message, *headers):
    return Raw(status, {"error": {"code": status, "message": message}}, headers)


def sentences(count):
    return "\n\n".join(f"We opened {50001 + number} shops." for number in range(count))


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (error(429, "slow down"), "rate limit or quota"),
        (error(503, "overloaded"), "the service failed (HTTP 503)"),
        (Raw(502, "<html>Bad gateway</html>"), "the service failed (HTTP 502)"),
        (error(401, f"Incorrect key {KEY[:8]}"), "refused the API key"),
        (error(400, "API key not valid. Please pass a valid API key."), "refused the API key"),
        (error(400, f"bad header {KEY}\x1b[31m"), "refused the request (HTTP 400): bad header ***"),
        (error(404, "no model"), "no such model"),
        (Ended("SAFETY", "content_filter"), "blocked"),
        (Ended("MAX_TOKENS", "length"), "cut off"),
        ("", "empty"),
        (Raw(200, {}), "empty"),
        ("Sure! Here is my answer.", "not in the form"),
        ({"answers": [{"id": 1, "quote": 912}]}, "not in the form"),
        (Raw(200, "<html>Welcome</html>"), "check the endpoint"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_fault_leaves_the_rules_results_whole(assisted, any_service, tieout, reply, cause):
    any_service.respond = lambda call: reply
    assisted(TEXT)
    run, offline = assisted.run, tieout("check report.md --format json")
    assert run.status == offline.status == 1
    for part in ("findings", "claims"):
        assert run.documents[0][part] == offline.documents[0][part]
    assert run.err.count("\n") == 1
    assert cause in run.err
    assert KEY[:8] not in run.err + run.out
    assert "\x1b" not in run.err
    assert not list(any_service.cache.rglob("*.json"))


def test_a_blocked_prompt(assisted, service):
    service.respond = lambda call: Raw(200, {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}})
    assisted(TEXT)
    assert "blocked" in assisted.run.err


def test_a_time_out(assisted, any_service):
    any_service.respond = lambda call: any_service.released.wait()
    assisted(TEXT, flags="--timeout 0.2")
    assert "no reply within 0.2 seconds" in assisted.run.err


def test_a_server_that_is_not_running(assisted, any_service):
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        assisted(TEXT, flags=f"--endpoint http://127.0.0.1:{unlistening.getsockname()[1]}")
    assert "127.0.0.1 could not be reached" in assisted.run.err


def test_a_redirect_is_not_followed(assisted, any_service):
    any_service.respond = lambda call: Raw(307, "", (("Location", f"/elsewhere{call.path}"),))
    assisted(TEXT)
    assert len(any_service.calls) == 1
    assert "HTTP 307" in assisted.run.err


def test_a_passing_fault_is_retried(assisted, any_service):
    replies = iter([error(429, "slow down"), {"answers": [{"id": 1, **proposal("912", "kappa")}]}])
    any_service.respond = lambda call: next(replies)
    assert assisted(TEXT, flags="--retries 1")[1]["912"]["code"] == "contradiction"
    assert not assisted.run.err


@pytest.mark.parametrize("reply", [error(429, "tomorrow", ("Retry-After", "86400")), error(401, "no")])
def test_no_retry_where_it_cannot_help(assisted, any_service, reply):
    any_service.respond = lambda call: reply
    assisted(TEXT, flags="--retries 5")
    assert len(any_service.calls) == 1


def test_a_model_that_takes_no_temperature_is_asked_without(assisted, any_service):
    def respond(call):
        has_one = "temperature" in call.body.get("generationConfig", call.body)
        return error(400, "Unsupported value: 'temperature'") if has_one else {"answers": []}

    any_service.respond = respond
    assisted(TEXT)
    assert (len(any_service.calls), assisted.run.err) == (2, "")


@pytest.mark.parametrize(("reply", "calls"), [(error(500, "down"), Breaker.FAILURES), (error(401, "no"), 1)])
def test_repeated_failures_stop_the_calls(assisted, service, reply, calls):
    service.respond = lambda call: reply
    assisted(sentences(80), flags="--concurrency 1")
    assert len(service.calls) == calls
    assert assisted.run.err.count("\n") == 1


def test_the_breaker_lets_calls_through_after_its_pause():
    now = [0]
    breaker = Breaker(lambda: now[0])
    breaker.failed(Fault("no key", is_lasting=True))
    with pytest.raises(Fault, match="no key"):
        breaker.admit()
    now[0] = Breaker.PAUSE
    breaker.admit()
    breaker.succeeded()
    breaker.failed(Fault("once"))
    assert not breaker.is_open


def test_sentences_go_in_batches_side_by_side(assisted, service):
    together = threading.Barrier(3, timeout=30)
    service.respond = lambda call: {"answers": [] * together.wait()}
    assisted(sentences(24), flags="--concurrency 3")
    assert [len(call.data["items"]) for call in service.calls] == [8, 8, 8]
    assert not assisted.run.err


def test_settings_reach_the_service(assisted, any_service):
    assisted(TEXT, flags="--model other --max-output-tokens 500")
    (call,) = any_service.calls
    if any_service.provider == "gemini":
        config = call.body["generationConfig"]
        assert (call.path, call.headers["x-goog-api-key"]) == ("/v1/models/other:generateContent", KEY)
        assert (config["temperature"], config["maxOutputTokens"]) == (0.2, 500)
    else:
        assert (call.body["model"], call.headers["authorization"]) == ("other", f"Bearer {KEY}")
        assert (call.body["temperature"], call.body["max_completion_tokens"]) == (0.2, 500)
        assert call.body["response_format"]["json_schema"]["schema"]["properties"]["answers"]["maxItems"] == 3
    assert call.body["store"] is False


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--timeout soon", "timeout is wrong"),
        ("--endpoint localhost:80", "endpoint is wrong"),
        ("--provider x", "provider"),
    ],
)
def test_a_wrong_setting_is_named(assisted, service, flags, cause):
    assert assisted(TEXT, flags=flags)[1]["900"]["severity"] == "error"
    assert cause in assisted.run.err
    assert not service.calls


def test_a_missing_key_or_package_is_named(assisted, service, monkeypatch):
    monkeypatch.delenv("TIEOUT_API_KEY")
    assisted(TEXT)
    assert "set GEMINI_API_KEY" in assisted.run.err
    monkeypatch.setattr("tieout.assist.faults.find_spec", lambda name: None)
    assert assisted(TEXT)[1]["900"]["severity"] == "error"
    assert "[assist]" in assisted.run.err


def test_an_unchanged_report_costs_no_call_and_an_edit_only_its_sentence(assisted, service):
    service.answer_sentences({"signed": proposal("912", "kappa")})
    first = assisted(f"{TEXT}\n\n{sentences(3)}")
    assert assisted(f"{TEXT}\n\n{sentences(3)}") == first
    assert len(service.calls) == 1
    assisted(f"{TEXT}\n\n{sentences(4)}")
    assert [item["sentence"] for item in service.calls[1].data["items"]] == ["We opened 50004 shops."]


def test_another_model_or_other_data_is_asked_anew(assisted, service):
    assisted(TEXT)
    assisted(TEXT, flags="--model other")
    assisted(TEXT, {"data.json": {"kappa": 848}})
    assert len(service.calls) == 3


@pytest.mark.parametrize(
    "harm",
    [lambda path: os.utime(path, (0, path.stat().st_mtime - LIFETIME - 1)), lambda path: path.write_bytes(b"\xff{")],
)
def test_an_expired_or_damaged_answer_is_asked_anew(assisted, service, harm):
    assisted(TEXT)
    harm(*service.cache.rglob("*.json"))
    assisted(TEXT)
    assert (len(service.calls), assisted.run.err) == (2, "")
