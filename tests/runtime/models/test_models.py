"""Tests of the three wire protocols against a strict scripted server.

The vendors' SDKs validate both our requests and that server's answers.
"""

import json
import time
from contextlib import suppress
from email.utils import formatdate
from itertools import pairwise, repeat

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.model_clients import HELLO, READ, RICH, ModelHarness, answered, failure, policy, sse
from tests.support.scripted import (
    Anthropic,
    OpenAI,
    Responses,
    Scripted,
    call,
    calls,
    cut,
    overloaded,
    raw,
    raw_call,
    say,
    stall,
    status,
)
from tests.support.service_rules import anthropic_faults, breakpoints, openai_faults
from zag_audit.runtime import errors
from zag_audit.runtime.models import exchange
from zag_audit.runtime.models.endpoint import Price
from zag_audit.runtime.models.messages import ModelQuery, Prompt, Reply, Thought, ToolCall, ToolResult
from zag_audit.runtime.models.protocol import server_sent_events
from zag_audit.workspace.eventlog.run_events import Usage
from zag_audit.workspace.policy.trust import policy_in_force

KEY = "quiet-harbour-lantern"
SCHEMA = {"type": "object", "properties": {"n": {"type": "integer", "minimum": 1}}, "required": ["n"]}
both_ways = pytest.mark.parametrize("stream", [False, True], ids=["whole", "stream"])


@pytest.fixture(params=["openai", "responses", "anthropic"])
def asker(request, tmp_path):
    return ModelHarness(tmp_path, request.param)


@pytest.fixture
def gpt(tmp_path):
    return ModelHarness(tmp_path, "openai")


@pytest.fixture
def claude(tmp_path):
    return ModelHarness(tmp_path, "anthropic")


# Answers


@both_ways
def test_nothing_of_an_answer_is_lost(asker, stream):
    with Scripted([RICH]) as server:
        reply, finish, usage, cost = asker.ask(server.url, stream=stream, price=Price(1, 10, 0.1, 2))
    assert (reply.text, finish, usage) == ("Look 👀", "tools", Usage(7, 5, 90, 3))
    assert [json.loads(each.arguments) for each in reply.calls] == [{"path": "é.txt"}, {"path": "b"}]
    assert [thought.text for thought in reply.thoughts] == ["Hmm, so."]
    assert cost == pytest.approx(72e-6) == asker.events("model.answered")[0]["cost_usd"]
    assert asker.heard == (["Loo", "k 👀"] if stream else [])
    assert server.requests[0]["stream"] is True


@both_ways
def test_an_unknown_cost_is_not_zero(asker, stream):
    with Scripted([say("a", usage=None), say("b")]) as server:
        assert asker.ask(server.url, stream=stream, price=Price(1, 1, 1, 1))[2:] == (None, None)
        assert asker.ask(server.url, stream=stream)[2:] == (Usage(10, 5), None)


@pytest.mark.parametrize("written", ['{"path": "a', ""])
def test_a_call_cut_off_by_the_limit_is_not_repaired(asker, written):
    with Scripted([raw_call("read", written, finish="length")]) as server:
        answer = asker.ask(server.url, stream=True)
    assert (answer.finish, answer.reply.calls[0].arguments) == ("length", written)


def test_missing_and_repeated_ids_cannot_break_the_history(asker):
    script = calls(*(raw_call("read", "{}", id=name) for name in ("", "same", "same")))
    query = HELLO
    with Scripted([script]) as server:
        for stream in (False, True, False):
            query = answered(query, asker.ask(server.url, query, stream).reply)
    assert len({message.call for message in query.messages if isinstance(message, ToolResult)}) == 9


def test_fragments_join_however_a_server_numbers_them(gpt):
    def fragment(arguments, name=None, **keys):
        return {
            "choices": [
                {"delta": {"tool_calls": [{**keys, "function": {"name": name, "arguments": arguments}}]}}
            ]
        }

    script = sse(
        fragment('{"a"', "ls", index=0, id="1"),
        fragment('{"b"', "read", index=1, id="2"),
        fragment(":1}", "ls", index=0, id="1"),
        fragment(":2}", index=1),
        fragment({"c": 3}, "find", index=0, id="3"),
        {"choices": [{"finish_reason": "stop"}]},
    )
    with Scripted([script]) as server:
        answer = gpt.ask(server.url, stream=True)
    expected = (
        ToolCall("1", "ls", '{"a":1}'),
        ToolCall("2", "read", '{"b":2}'),
        ToolCall("3", "find", '{"c":3}'),
    )
    assert (answer.reply.calls, answer.finish) == (expected, "tools")


def test_new_kinds_of_event_and_block_do_no_harm(claude):
    script = sse(
        {"type": "novelty", "delta": 7},
        {
            "type": "content_block_start",
            "index": 0,
            "content_block": {"type": "new", "text": "no", "data": {}},
        },
        {"type": "content_block_start", "index": 1, "content_block": {"type": "text", "text": "yes"}},
        {"type": "content_block_delta", "index": 1, "delta": {"type": "citations_delta", "citation": {}}},
        {"type": "message_stop"},
    )
    with Scripted([script]) as server:
        assert claude.ask(server.url, stream=True).reply == Reply("yes")
    assert claude.heard == ["yes"]


@pytest.mark.slow
@given(st.sampled_from([b"\n", b"\r", b"\r\n"]), st.lists(st.integers(0, 70)))
def test_a_stream_reads_the_same_wherever_it_is_cut(ending, places):
    whole = ending.join(
        [b": note", b"", b"event: x", "data: é\u2028".encode(), b"data:b", b"", b"data: c", b"", b""]
    )
    chunks = [whole[start:end] for start, end in pairwise([0, *sorted(places), None])]
    assert list(server_sent_events(chunks)) == ["é\u2028\nb".encode(), b"c"]


# Requests

AWKWARD = [
    Prompt("One"),
    Prompt(" "),
    Reply(),
    Prompt("Three"),
    Reply(" ", (ToolCall("functions.read:0", "read", '{"path": "a'), ToolCall("b", "no such tool", "[1]"))),
    ToolResult("functions.read:0", "", failed=True),
    ToolResult("b", "Unknown."),
    Prompt("Go on"),
    Reply("", (), (Thought("anthropic", "Cut short"),)),
    Prompt("Again"),
]


def checked(value):
    """Return the value with all iterables read into lists, since Pydantic validates them only when read."""
    if isinstance(value, dict):
        return {key: checked(inner) for key, inner in value.items()}
    return value if isinstance(value, str) or not hasattr(value, "__iter__") else list(map(checked, value))


@pytest.mark.slow
def test_requests_hold_only_what_the_vendors_types_allow(asker):
    from anthropic.types import MessageCreateParams
    from openai.types.chat import CompletionCreateParams
    from openai.types.responses import ResponseCreateParams
    from pydantic import TypeAdapter

    query = ModelQuery("Be brief.", AWKWARD, [READ], SCHEMA, temperature=0)
    with Scripted([RICH.but(hidden_thinking=True)]) as server:
        asker.ask(server.url, query._replace(tools=()))
        asker.ask(server.url, answered(query, asker.ask(server.url, query).reply), stream=True)
    assert "Hmm, so." in server.sent
    types = {"openai": CompletionCreateParams, "responses": ResponseCreateParams}
    validator = TypeAdapter(types.get(asker.protocol, MessageCreateParams))
    for body in server.requests:
        for message in body.get("messages", ()):
            message.pop("reasoning_content", None)  # DeepSeek's own addition
        assert checked(validator.validate_python(body)) == body


def test_arguments_that_are_not_json_go_back_as_written(asker):
    with Scripted([say("ok")]) as server:
        asker.ask(server.url, ModelQuery("", AWKWARD), caching="anthropic")
    assert "invalid_arguments" in server.sent
    assert 'path": "a' in server.sent.replace("\\", "")


def test_thoughts_go_back_only_to_their_own_protocol(gpt, claude):
    for first, second in ((gpt, claude), (claude, gpt)):
        with Scripted([RICH]) as server:
            second.ask(server.url, answered(HELLO, first.ask(server.url).reply))
        assert "Hmm" not in server.sent


@pytest.mark.slow
def test_each_service_gets_its_own_header_and_limit(gpt, claude):
    from anthropic._constants import ANTHROPIC_API_VERSION

    with Scripted([say("ok")]) as server:
        gpt.ask(server.url, HELLO._replace(temperature=0), key=f"{KEY}\n", limit_key="max_completion_tokens")
        claude.ask(server.url, key=KEY)
        gpt.ask(server.url)
    first, second, third = server.headers
    assert (first["authorization"], second["x-api-key"]) == (f"Bearer {KEY}", KEY)
    assert second["anthropic-version"] == ANTHROPIC_API_VERSION
    assert "authorization" not in third
    assert (server.requests[0]["max_completion_tokens"], server.requests[0]["temperature"]) == (100, 0)


def test_a_schema_never_stops_tool_use_or_forces_an_empty_answer(gpt, claude):
    with Scripted([say("{}")]) as server:
        gpt.ask(server.url, HELLO._replace(schema=SCHEMA))
        claude.ask(server.url, HELLO._replace(schema={"type": "object"}))
    assert "json_schema" not in server.sent


def test_a_service_that_refuses_a_schema_is_asked_without_it_from_then_on(asker):
    script = [status(400, "This response_format type is unavailable now"), say('{"n": 1}')]
    with Scripted(script) as server, asker.model(server.url) as model:
        for _ in range(2):
            assert model.ask(ModelQuery("", [Prompt("Count")], schema=SCHEMA)).reply.text == '{"n": 1}'
    assert ["json_schema" in json.dumps(body) for body in server.requests] == [True, False, False]


def test_deepseek_gets_its_reasoning_field_even_when_the_text_is_gone(gpt):
    with Scripted([say("ok")]) as server:
        for provider in ("deepseek", "openai"):
            gpt.ask(server.url, answered(HELLO, Reply("", (ToolCall("a", "read", "{}"),))), provider=provider)
    assert [body["messages"][2].get("reasoning_content") for body in server.requests] == ["", None]


@pytest.mark.parametrize("changed", ["system", "tools", "messages"])
def test_thinking_bound_to_a_changed_prompt_does_not_end_the_conversation(claude, changed):
    with Scripted([RICH]) as server:
        query = answered(HELLO, claude.ask(server.url).reply)
        other = ModelQuery("Be kind.", [Prompt("A summary"), *query.messages[1:]])
        claude.ask(server.url, query._replace(**{changed: getattr(other, changed)}))
        assert "signature" in server.faults.pop()
    assert ["Hmm" in json.dumps(body) for body in server.requests] == [False, True, False]


def marks_over(asker, steps, caching, width=1):
    query = HELLO
    with (
        Scripted([calls(*[call("read")] * width)]) as server,
        asker.model(server.url, caching=caching) as model,
    ):
        for _ in range(steps):
            query = answered(query, model.ask(query).reply)
    return list(map(breakpoints, server.requests))


def test_the_previous_cache_breakpoint_stays_after_a_step_with_many_calls(claude):
    assert marks_over(claude, 3, "auto", width=15) == [[1, 2], [1, 2, 32], [1, 32, 62]]


def test_the_adaptive_breakpoint_moves_every_4_to_15_calls(claude):
    marks = marks_over(claude, 30, "adaptive")
    moves = [step for step in range(1, 30) if marks[step] != marks[step - 1]]
    gaps = [after - before for before, after in pairwise([0, *moves])]
    assert 4 == gaps[0] < gaps[-1] <= 15
    assert all(after[0] == 1 and before[-1] in after for before, after in pairwise(marks))


def test_only_a_service_that_wants_breakpoints_gets_them(gpt, claude):
    assert marks_over(gpt, 1, "auto") == marks_over(claude, 1, "none") == [[]]
    assert marks_over(gpt, 2, "anthropic") == [[1, 2], [1, 2, 3]]


# Policy and keys


@pytest.mark.parametrize("missing", ["model.infer", "network.connect", "credentials.use"])
def test_a_policy_refusal_comes_before_the_key_is_read_or_a_request_is_sent(gpt, missing):
    rest = {"model.infer", "network.connect", "credentials.use"} - {missing}
    error, requests = failure(gpt, [say("no")], errors.PolicyError, active_policy=policy(*rest), key=KEY)
    assert (requests, gpt.revealed, gpt.events()) == (0, 0, [])
    assert f"{missing} 127.0.0.1:" in error.message
    assert f'"{missing}"' in error.hint


def test_a_refusal_says_what_to_do(gpt, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(gpt.root / "config"))

    def hint(active_policy):
        return failure(gpt, [say("no")], errors.PolicyError, active_policy=active_policy, key=KEY)[0].hint

    assert "zag policy --init" in hint(policy_in_force(gpt.root))
    (gpt.root / ".workspace/policy.toml").write_text(policy("model.infer").text)
    assert "--trust" in hint(policy_in_force(gpt.root))
    denial = '[[rule]]\nid = "offline"\ndeny = ["network.connect"]\nbecause = "A test."\n'
    assert 'the rule "offline"' in hint(policy("model.infer", more=denial))


def test_the_call_and_its_decisions_are_on_disk_before_the_server_hears_of_it(gpt):
    seen = []
    with Scripted(lambda _: seen.extend(gpt.events("")) or say("ok")) as server:
        gpt.ask(server.url, key=KEY)
    *decided, called = seen[-4:]
    assert called["decisions"] == [event["seq"] for event in decided if event["effect"] == "allow"]
    assert gpt.events("model.answered")[0]["cause"] == called["seq"]


@pytest.mark.parametrize("key", [KEY, "1234", "your-api-key"])
@pytest.mark.parametrize("padding", [0, 475])
def test_a_key_that_the_service_quotes_reaches_no_log_and_no_error(gpt, key, padding):
    script = [status(401, f"{'x' * padding} {key} is wrong\x1b[2J")]
    error, requests = failure(gpt, script, errors.CredentialError, key=key)
    shown = [error.message, *(event["problem"] for event in gpt.events("model.failed"))]
    assert (requests, len(shown)) == (1, 2)
    assert not any(f" {key[:4]}" in text or "\x1b" in text for text in shown)


def test_a_key_with_a_line_break_is_not_sent_or_shown(gpt):
    error, requests = failure(gpt, [say("no")], errors.CredentialError, key=f"{KEY}\nx: y")
    assert requests == 0
    assert KEY not in str(error)


# Failures and retries


@pytest.mark.parametrize("first", [*map(status, (408, 409, 429, 500, 529)), overloaded(), cut("")])
def test_a_temporary_failure_is_retried_under_a_new_decision(asker, first):
    with Scripted([first, say("ok")]) as server:
        assert asker.ask(server.url, stream=True).reply.text == "ok"
    called, failed, again, _ = asker.events()
    assert (failed["type"], failed["cause"], again["attempt"]) == ("model.failed", called["seq"], 2)
    assert not set(called["decisions"]) & set(again["decisions"])


@pytest.mark.parametrize(
    ("headers", "slept"),
    [
        ({}, [0.5, 1, 2, 4, 8, 16, 30]),
        ({"retry-after": "7"}, [7, 7, 7, 7, 8, 16, 30]),
        ({"retry-after": "7", "retry-after-ms": "1500"}, [1.5, 1.5, 2, 4, 8, 16, 30]),
        ({"retry-after": "86400"}, [60, 60]),
        ({"retry-after": formatdate(time.time() + 10**6, usegmt=True)}, [60, 60]),
        ({"retry-after": formatdate(0, usegmt=True)}, [0] * 7),
        ({"retry-after": "nan", "retry-after-ms": "-1"}, [0.5, 1, 2, 4, 8, 16, 30]),
    ],
)
def test_retries_end_and_wait_as_the_service_asks(gpt, headers, slept):
    error, requests = failure(gpt, [status(503, "Busy", None, headers)], errors.ServiceError)
    assert requests == len(slept) + 1
    assert all(least <= waited <= least * 1.2 for least, waited in zip(slept, gpt.host.slept, strict=True))
    assert error.message.endswith("answered 503: Busy.")


@pytest.mark.parametrize(
    ("reply", "kind"), [(cut("Half"), errors.UnreachableError), (overloaded("Half"), errors.ServiceError)]
)
def test_text_is_never_shown_twice(asker, reply, kind):
    assert failure(asker, [reply, say("no")], kind, stream=True)[1] == 1
    assert "".join(asker.heard) == "Half"


def test_an_answer_that_breaks_off_is_retried_and_then_an_error(asker):
    assert failure(asker, [cut()], errors.UnreachableError)[1] == 3
    assert failure(asker, [sse({"type": "ping"})], errors.UnreachableError, stream=True)[1] == 3


@both_ways
def test_a_stalled_call_times_out_and_is_not_retried(gpt, stream):
    error, _ = failure(gpt, [stall()], errors.UnreachableError, seconds=0.1, stream=stream)
    assert "--timeout" in error.hint
    assert [event["type"] for event in gpt.events()] == ["model.called", "model.failed"]


@pytest.mark.parametrize("interruption", [KeyboardInterrupt, BrokenPipeError])
def test_an_interrupted_call_is_recorded_and_not_blamed_on_the_service(gpt, interruption):
    def interrupt(_):
        raise interruption

    with Scripted([stall("Hello")]) as server, pytest.raises(interruption), gpt.model(server.url) as model:
        model.ask(HELLO, interrupt)
    assert "interrupted" in gpt.events()[-1]["problem"]


@pytest.mark.parametrize(
    "reply",
    [
        status(400, "prompt is too long: 210000 tokens > 200000 maximum"),
        status(400, "This model's maximum context length is 65536 tokens."),
        raw(b'{"error": {"message": "Too much.", "code": "context_length_exceeded"}}', 400),
        raw(b'{"error": {"code": 400, "message": "", "type": "exceed_context_size_error"}}', 400),
        status(500, "Context size has been exceeded."),
        raw(b"<html>", 413),
    ],
)
def test_a_context_overflow_is_recognised_in_each_wording(gpt, reply):
    assert failure(gpt, [reply], errors.ContextOverflowError)[1] == 1


def test_a_redirect_is_not_followed(gpt):
    with Scripted([say("no")]) as other:
        script = [raw(b"", 307, {"location": f"{other.url}/chat/completions"})]
        error, _ = failure(gpt, script, errors.ServiceError, key=KEY)
    assert other.url in error.message
    assert not other.requests


@pytest.mark.parametrize("kind", ["application/json", "text/event-stream"])
def test_an_endless_answer_is_refused_at_the_size_limit(gpt, kind):
    flood = raw(repeat(b"x" * 2**16), headers={"content-type": kind})
    assert f"more than {exchange.MAX_MIB} MiB" in failure(gpt, [flood], errors.ServiceError)[0].message
    assert len(failure(gpt, [flood.but(code=400)], errors.ServiceError)[0].message) < 600


@pytest.mark.parametrize(
    "body",
    [b"", b"<html>", b"{}", b"[]", b"\xff\xfe", b'{"x":' + b"[" * 10**5],
    ids=lambda body: repr(body[:6]),
)
def test_a_body_that_is_no_answer_is_an_error(asker, body):
    assert failure(asker, [raw(body)], errors.ServiceError)[1] == 1


JUNK = st.sampled_from([None, -1, 10**400, 1.5, "", "\ud800", "text", "error", [], [None], {}, [{}], True])


def spoil(data, value):
    """Return the value with one part, at any depth, replaced by junk."""
    if not value or not isinstance(value, dict | list) or data.draw(st.integers(0, 5)) == 5:
        return data.draw(JUNK)
    place = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    value[place] = spoil(data, value[place])
    return value


@pytest.mark.slow
@both_ways
def test_no_corrupt_answer_gives_a_traceback_or_a_call_with_no_logged_end(asker, stream):
    script = []

    @given(st.data())
    @settings(max_examples=60, suppress_health_check=[HealthCheck.too_slow])
    def check(data):
        protocol = {"openai": OpenAI, "responses": Responses, "anthropic": Anthropic}[asker.protocol]
        good = protocol({"model": "m", "messages": []}, RICH, 0)
        sent = [event.partition("data: ")[2] for event in (*good.opening(), *good.ending())]
        chunks = [json.loads(each) for each in sent if each.startswith("{")]
        spoiled = spoil(data, chunks if stream else good.whole())
        script[:] = [
            sse(*spoiled) if stream and isinstance(spoiled, list) else raw(json.dumps(spoiled).encode())
        ]
        with suppress(errors.ServiceError, errors.UnreachableError):
            reply = model.ask(HELLO).reply
            script[:] = [say("The strict server takes it back.")]
            plain = Reply(reply.text, reply.calls)
            model.ask(answered(HELLO, plain) if reply.calls else HELLO)

    with Scripted(script) as server, asker.model(server.url, price=Price(1, 1, 1, 1)) as model:
        check()
    assert [event["type"] == "model.called" for event in asker.events()] == [True, False] * len(
        server.requests
    )


# The scripted server itself


@pytest.mark.slow
def test_the_openai_client_understands_the_scripted_server():
    import openai

    asked = {"model": "m", "messages": [{"role": "user", "content": "Hello"}]}
    direct = openai.DefaultHttpxClient(trust_env=False)
    with Scripted([RICH]) as server:
        client = openai.OpenAI(
            base_url=server.url, api_key=KEY, http_client=direct, _strict_response_validation=True
        )
        with (
            client,
            client.chat.completions.stream(**asked, stream_options={"include_usage": True}) as stream,
        ):
            answers = [stream.get_final_completion(), client.chat.completions.create(**asked)]
    for answer in answers:
        message = answer.choices[0].message
        assert (message.content, answer.usage.prompt_tokens) == (RICH.text, 100)
        assert [each.function.arguments for each in message.tool_calls] == [c.arguments for c in RICH.calls]


@pytest.mark.slow
def test_the_anthropic_client_understands_the_scripted_server():
    import anthropic

    asked = {"model": "m", "max_tokens": 9, "messages": [{"role": "user", "content": "Hello"}]}
    direct = anthropic.DefaultHttpxClient(trust_env=False)
    with Scripted([RICH]) as server:
        base = server.url.removesuffix("/v1")
        client = anthropic.Anthropic(
            base_url=base, api_key=KEY, http_client=direct, _strict_response_validation=True
        )
        with client, client.messages.stream(**asked) as stream:
            answers = [stream.get_final_message(), client.messages.create(**asked)]
    for answer in answers:
        thinking, text, first, _ = answer.content
        assert (thinking.thinking, text.text, first.input) == (RICH.thinking, RICH.text, {"path": "é.txt"})
        assert (answer.usage.output_tokens, answer.usage.cache_read_input_tokens) == (5, 90)


def user(*blocks):
    return {"role": "user", "content": list(blocks)}


TEXT = {"type": "text", "text": "a"}
USE = {"type": "tool_use", "id": "a", "name": "read", "input": {}}
RESULT = {"type": "tool_result", "tool_use_id": "a"}
CALLED = {"role": "assistant", "tool_calls": [{"id": "a", "function": {"name": "read", "arguments": "{}"}}]}
RETURNED = {"role": "tool", "tool_call_id": "a", "content": ""}


@pytest.mark.parametrize(
    ("rules", "change", "said"),
    [
        (openai_faults, {"messages": [CALLED, user(TEXT)]}, "no result"),
        (openai_faults, {"messages": [RETURNED]}, "follows no call"),
        (openai_faults, {"messages": [CALLED, RETURNED] * 2}, "unique"),
        (anthropic_faults, {"top_k": 1}, "top_k"),
        (anthropic_faults, {"max_tokens": 0}, "max_tokens"),
        (anthropic_faults, {"messages": [user(TEXT | {"text": " "})]}, "white space"),
        (anthropic_faults, {"messages": [user(*[TEXT | {"cache_control": {}}] * 5)]}, "at most 4"),
        (anthropic_faults, {"messages": [user(RESULT)]}, "tool_result"),
        (anthropic_faults, {"messages": [user(USE), user(TEXT, RESULT)]}, "come first"),
        (anthropic_faults, {"messages": [user(USE | {"input": "x"}), user(RESULT)]}, "an object"),
    ],
)
def test_the_scripted_server_rejects_invalid_requests(rules, change, said):
    headers = {"content-type": "application/json", "anthropic-version": "2026-10-21"}
    (fault,) = rules({"model": "m", "max_tokens": 1, "messages": [user(TEXT)]} | change, headers)
    assert said in fault


def test_a_refused_request_fails_the_test_that_made_it(asker):
    unpaired = ModelQuery("", [Prompt("a"), ToolResult("none", "b")])
    with pytest.raises(AssertionError, match="would have refused"):
        failure(asker, [say("no")], errors.ServiceError, query=unpaired)


def test_reasoning_streams_to_its_own_callback_in_each_protocol(asker):
    with Scripted([RICH]) as server:
        completion = asker.ask(server.url, stream=True)
    assert len(asker.thoughts) > 1 and "".join(asker.thoughts) == "Hmm, so."
    assert "".join(asker.heard) == completion.reply.text == "Look 👀"


def test_a_blank_line_separates_the_streamed_paragraphs_of_a_reasoning_summary(tmp_path):
    asker = ModelHarness(tmp_path, "responses")
    deltas = [
        {"type": "response.reasoning_summary_text.delta", "summary_index": index, "delta": text}
        for index, text in [(0, "On"), (0, "e."), (1, "Two.")]
    ]
    with Scripted([sse(*deltas, {"type": "response.completed", "response": {"output": []}})]) as server:
        asker.ask(server.url, stream=True)
    assert ("".join(asker.thoughts), asker.heard) == ("One.\n\nTwo.", [])
