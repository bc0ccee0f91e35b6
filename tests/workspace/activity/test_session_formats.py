"""Tests of what holds for the logs of Gemini CLI, opencode, pi and OpenTelemetry alike."""

import json
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import agent_sessions as made
from tests.support.agent_sessions import PRIVATE, as_document, as_lines, imported, unexamined, work
from zag_audit.core.errors import ZagError
from zag_audit.workspace.activity.importers.batch import count_once

POLICY = """
[[rule]]
id = "private"
deny = ["fs.read"]
paths = ["**/.env"]
because = "Not for models."
"""


def logs(*paths, padding=PRIVATE):
    """The records of each format, in which an agent reads these files."""
    calls = [({"path": f"/w/app/{path}", "note": padding}, f"c{n}") for n, path in enumerate(paths)]
    answers = [made.gemini_answer(made.gemini_call("read_file", each, id), id=id) for each, id in calls]
    spans = [made.tool_span("read", each, id) for each, id in calls]
    messages = (made.opencode_answer(made.opencode_call("read", each, id)) for each, id in calls)
    return {
        "gemini.json": made.gemini_header() | {"messages": answers},
        "gemini.jsonl": [made.gemini_header(), *answers],
        "opencode.json": made.opencode_export(*messages),
        "pi.jsonl": [made.PI_HEADER, *(made.pi_entry(made.pi_answer("read", *each)) for each in calls)],
        "spans.json": made.batch(*spans),
        "spans.jsonl": list(map(made.batch, spans)),
    }


def text_of(log):
    return as_lines(*log) if isinstance(log, list) else as_document(log)


LOGS = logs("a.md", ".env")
BOTH = ["fs.read a.md", "fs.read .env"]
DOCUMENTS = [name for name in LOGS if name.endswith(".json")]


@pytest.mark.parametrize("name", [*LOGS, "opencode.db"])
def test_the_gate_finds_a_denied_read_in_a_folder_of_logs(repo, name):
    repo.config("agents: {logs: [logs]}").write(".workspace/policy.toml", POLICY)
    repo.write("logs/chats/empty.txt", "").write("logs/logs.json", "[]")  # Gemini CLI's list of prompts
    if name in LOGS:
        repo.write(f"logs/{name}", text_of(LOGS[name]))
    else:
        made.opencode_database(repo.root / "logs" / name, LOGS["opencode.json"])
    run = repo.check("--select", "agent/against-policy")
    [finding] = [each for each in run.json["findings"] if ".env" in each["message"]]
    assert (run.status, finding["path"]) == (1, f"logs/{name}")


@pytest.mark.parametrize("name", LOGS)
def test_no_prompt_or_content_is_kept_and_each_call_has_its_line(tmp_path, name):
    text = text_of(LOGS[name])
    log = imported(tmp_path / name, "\ufeff" + text.replace("\n", "\r\n"))
    assert (work(log), unexamined(log)) == (BOTH, [])
    assert PRIVATE not in repr(log)
    first, second = (number for number, line in enumerate(text.splitlines(), 1) if "/w/app/" in line)
    assert log.tool_uses[0].line <= first < log.tool_uses[1].line <= second


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_document_on_one_line_with_sorted_keys_reads_alike(tmp_path, name):
    log = imported(tmp_path / name, json.dumps(LOGS[name], sort_keys=True))
    assert (work(log), unexamined(log)) == (BOTH, [])


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_cut_document_keeps_its_start_and_leaves_the_rest_unexamined(tmp_path, name):
    log = imported(tmp_path / name, text_of(LOGS[name]).partition(".env")[0])
    assert (work(log), unexamined(log)) == (BOTH[:1], ["rest of the file: The JSON is damaged or cut short"])


@pytest.mark.parametrize("name", sorted(LOGS.keys() - DOCUMENTS))
@pytest.mark.parametrize("place", [0, 1, 9])
def test_one_odd_line_costs_no_other(tmp_path, name, place):
    log = imported(tmp_path / name, as_lines(*LOGS[name][:place], '{"cut', *LOGS[name][place:]))
    assert (work(log), unexamined(log)) == (BOTH, ["line cut short or not JSON"])


@pytest.mark.slow_but_first
@pytest.mark.parametrize("name", DOCUMENTS)
def test_memory_does_not_grow_with_a_documents_content(tmp_path, name):
    file = tmp_path / name
    imported(file, text_of(LOGS[name]))
    file.write_text(text_of(logs(*map(str, range(100)), padding="x" * 80_000)[name]))
    tracemalloc.start()
    try:
        assert len(imported(file).tool_uses) == 100
        assert tracemalloc.get_traced_memory()[1] < file.stat().st_size / 2
    finally:
        tracemalloc.stop()


def _places(value):
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from _places(value[key])


@pytest.mark.slow
@settings(max_examples=100, deadline=None)
@given(st.sampled_from(list(LOGS)), st.data())
def test_a_value_of_any_type_anywhere_gives_a_transcript_or_a_clear_error(tmp_path_factory, name, data):
    log = json.loads(json.dumps(LOGS[name]))
    holder, key = data.draw(st.sampled_from(list(_places(log))))
    holder[key] = data.draw(st.sampled_from([None, True, -1, 1e300, "", "\ud800", [], [[]], {}, {"a": {}}]))
    try:
        assert PRIVATE not in repr(imported(tmp_path_factory.getbasetemp() / "odd", text_of(log)))
    except ZagError as error:
        assert error.location


def test_a_subagent_is_unexamined_until_its_own_log_is_given(tmp_path):
    begun = made.gemini_call("invoke_agent", {}) | {"agentId": "child"}
    task = made.opencode_call("task", {}, metadata={"sessionId": "child"})
    for parent, child in (
        (
            [made.gemini_header(), made.gemini_answer(begun)],
            made.gemini_header(sessionId="child", kind="subagent"),
        ),
        (
            made.opencode_export(made.opencode_answer(task)),
            made.opencode_export(id="child", parentID="ses_1"),
        ),
    ):
        both = [imported(tmp_path / "log", text_of(each)) for each in (parent, child)]
        assert len(both[0].unexamined) == 1
        count_once(both)
        assert both[0].unexamined == []
