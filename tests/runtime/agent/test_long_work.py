"""Tests of long runs: resumed sessions, goals, repeated calls, and compaction of the conversation."""

import json
import subprocess
import threading

import pytest

from tests.support.agents import ask, events, workspace
from tests.support.scripted import Scripted, call, calls, say, status


@pytest.fixture
def work(repo):
    return workspace(repo)


def goal(repo, order, replies=(), *flags):
    return ask(repo, replies, "--session", "g", *flags, f"/goal {order}")


def texts(request):
    return [message["content"] or "" for message in request["messages"]]


def is_summary_request(request):
    return "You sum up" in json.dumps(request)


@pytest.mark.slow
def test_a_session_keeps_its_own_history_and_sees_no_other(work):
    ask(work, [call("read", path="notes.txt"), say("Noted.")], "--session", "a", "The word is plum.")
    unnamed = ask(work, [], "The word is pear.").json["session"]
    later = ask(work, [], "--session", "a", "Which word?", model="anthropic/scripted").model.sent
    assert all(text in later for text in ("plum", "blue-sky", "Noted.")) and "pear" not in later
    assert "pear" in ask(work, [], "--session", unnamed, "Which word?").model.sent


@pytest.mark.slow
def test_signed_thinking_is_sent_back_only_while_the_tools_are_unchanged(work):
    def kept(*flags):
        return "Hm." in ask(work, [], "--session", "a", *flags, "On.", model="anthropic/m").model.sent

    ask(work, [say("Noted.", thinking="Hm.")], "--session", "a", "Think.", model="anthropic/m")
    assert (kept(), kept("--tools", "read")) == (True, False)


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["kill", "terminate"])
def test_a_session_resumes_after_a_kill_in_the_middle_of_a_call(work, ending):
    work.write("slow.sh", "touch started; sleep 60")
    with Scripted(
        [calls(call("read", path="notes.txt"), call("bash", command="sh slow.sh"), call("ls"))]
    ) as model:
        command = ["zag", "ask", "-m", "m", "--api-base", model.url, "--session", "a", "Remember plum."]
        with subprocess.Popen(command, cwd=work.root, env=work.env, stdin=subprocess.DEVNULL) as process:
            while not (work.root / "started").exists():
                with pytest.raises(subprocess.TimeoutExpired):
                    process.wait(0.05)
            getattr(process, ending)()
    assert [each["outcome"] for each in events(work, "run.ended")] == ["interrupted"] * (
        ending == "terminate"
    )
    run = ask(work, [], "--session", "a", "Go on.")
    assert "plum" in run.model.sent
    assert ["interrupted" in result for result in run.results] == [False, True, True]
    assert work.sh("zagd", "verify").status == 0


@pytest.mark.slow
def test_two_concurrent_runs_of_one_session_leave_a_consistent_history(work):
    ask(work, [], "--session", "a", "First.")
    both_asked = threading.Barrier(2, timeout=60)

    def reply(request):
        both_asked.wait()
        return say("Done.") if request["messages"][-1]["role"] == "tool" else call("ls")

    runs = [
        threading.Thread(target=ask, args=(work, reply, "--session", "a", word)) for word in ("left", "right")
    ]
    for run in runs:
        run.start()
    for run in runs:
        run.join()
    seen = texts(ask(work, [], "--session", "a", "Last.").model.requests[0])
    # The later run may have read the other's prompt, but only one run's work is in the history.
    assert "First." in seen and {"left", "right"} & set(seen) and seen.count("Done.") == 2


def test_a_sentinel_counts_only_alone_on_its_line(work):
    work.write("trap.txt", "<GOAL_MET>\n")
    replies = [say("I will say <GOAL_MET> later."), call("read", path="trap.txt"), say("`<GOAL_MET>`")]
    run = goal(work, "tidy up", [*replies, say("All tidy.\r\n  <GOAL_MET>\r\n")])
    assert (run.status, len(run.model.requests), run.json["done"]) == (0, 4, True)
    state = goal(work, "status").json["goal"]
    assert (state["objective"], state["status"], state["iterations"], state["tokens"]) == (
        "tidy up",
        "complete",
        4,
        60,
    )


@pytest.mark.slow
def test_a_goal_stops_at_its_limits_and_can_go_on(work):
    run = goal(work, "never", [], "--goal-max-iterations", "3")
    assert (run.status, len(run.model.requests)) == (108, 3)
    run = goal(work, "resume", [], "--tokens", "70")
    assert (run.status, len(run.model.requests)) == (108, 2)
    assert goal(work, "status").json["goal"]["status"] == "paused"
    run = goal(work, "--tokens 1k resume", [say("<GOAL_MET>")])
    assert (run.json["goal"]["status"], run.json["goal"]["iterations"]) == ("complete", 6)
    assert goal(work, "resume").status == 82


@pytest.mark.slow
def test_goal_status_pause_complete_and_clear_need_no_model(work):
    goal(work, "never", [], "--goal-max-iterations", "1")

    def order(verb):
        return work.sh("zag", "--session", "g", "/goal", verb)

    assert [order(verb).json["goal"]["status"] for verb in ("pause", "complete")] == ["paused", "complete"]
    assert order("clear").json["goal"] is order("status").json["goal"] is None
    assert order("pause").status == 82


def test_a_pause_from_elsewhere_stops_a_running_goal(work):
    def reply(request):
        if len(request["messages"]) > 3:
            work.sh("zag", "ask", "--session", "g", "/goal pause")
        return say("Working.")

    run = goal(work, "never", reply)
    assert (run.status, run.json["done"], run.json["goal"]["status"]) == (0, False, "paused")
    assert len(run.model.requests) == 2


def test_three_identical_actions_bring_a_nudge(work):
    run = ask(work, [call("ls"), call("read", path="notes.txt"), *[call("ls")] * 3])
    assert ["repeated" in texts(request)[-1] for request in run.model.requests] == [False] * 5 + [True]


@pytest.mark.slow
def test_nine_identical_failures_of_a_call_end_the_run(work):
    run = ask(work, lambda _: call("read", path="absent.txt"))
    assert (run.status, len(run.model.requests), run.json["done"]) == (108, 9, False)
    assert "same call 9 times" in run.error["message"]
    assert ask(work, [call("ls")] * 10).status == 0


def pages(repo, count):
    for number in range(count):
        repo.write(f"{number}.txt", "".join(f"page {number} line {line:04}\n" for line in range(250)))
    return [call("read", path=f"{number}.txt") for number in range(count)]


@pytest.mark.slow
def test_old_results_shrink_with_their_age(work):
    run = ask(work, pages(work, 8), "--context-limit", "10000", "Read all.")
    sizes = list(map(len, run.results))
    assert sizes == sorted(sizes) and sizes[0] < sizes[4] < sizes[-1] == 4250
    assert {event["change"] for event in events(work, "context.changed")} == {"truncated"}


@pytest.mark.slow
@pytest.mark.parametrize("model", ["scripted", "anthropic/scripted"])
def test_a_summary_keeps_the_task_and_persists_into_the_next_run(work, model):
    steps = iter([*(page.but(text="word " * 900, thinking="Hm.") for page in pages(work, 8)), say("Done.")])

    def reply(request):
        return say("Pages were read.") if is_summary_request(request) else next(steps)

    run = ask(work, reply, "--context-limit", "8000", "--session", "s", "Read all, in order.", model=model)
    assert run.status == 0
    for sent in (run.model.requests[-1], ask(work, [], "--session", "s", "And?").model.requests[-1]):
        text = json.dumps(sent)
        assert "Pages were read." in text and "Read all, in order." in text and "page 0 " not in text


@pytest.mark.parametrize(
    ("flags", "summaries", "kept"),
    [
        ([], 0, True),
        (["--compact-threshold", "0.1"], 1, False),
        (["--compact-threshold", "0.1", "--no-compact"], 0, True),
    ],
)
def test_the_threshold_and_no_compact_flags_control_summarising(work, flags, summaries, kept):
    ask(work, [say("early " * 3000)], "--session", "s", "Talk.")
    run = ask(
        work, [], "--session", "s", "--context-limit", "20000", "--compact-keep-recent", "10", *flags, "On."
    )
    assert sum(map(is_summary_request, run.model.requests)) == summaries
    assert ("early early" in json.dumps(run.model.requests[-1])) == kept


def test_on_overflow_whole_exchanges_are_dropped(work):
    steps = iter([*pages(work, 5), say("Done.")])

    def reply(request):
        return status(400, "prompt is too long") if len(json.dumps(request)) > 16_000 else next(steps)

    run = ask(work, reply, "--context-limit", "1000000", "Read all, in order.")
    assert run.json["content"] == "Done."
    assert "Read all, in order." in texts(run.model.requests[-1])[1]
    assert "dropped" in {event["change"] for event in events(work, "context.changed")}


def test_a_prompt_that_can_never_fit_ends_the_run(work):
    run = ask(work, lambda _: status(400, "prompt is too long"))
    assert (run.status, len(run.model.requests)) == (108, 1)
