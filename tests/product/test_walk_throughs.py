"""Each walk-through is its own test: the page's commands run, and print what the page shows."""

import pytest

from tests.support.manual import follow
from tests.support.repos import CHECKOUT

# These pages need a model, so the tests that get one follow them.
WITH_A_MODEL = ("agent.md", "model-card.md")
PAGES = sorted(page for page in CHECKOUT.glob("docs/walk-throughs/*.md") if page.name not in WITH_A_MODEL)
# So is each of these pages, whose example starts in an empty folder.
WITH_AN_EXAMPLE = ("evidence", "failures", "ledger", "attestations", "risks", "evaluations", "comparing")
PAGES += [CHECKOUT / f"docs/{name}.md" for name in WITH_AN_EXAMPLE]


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_walk_through_does_what_it_shows(page, folder):
    follow(page, folder)


def page_of(folder, *blocks):
    page = folder.root.parent / "page.md"
    page.write_text("".join(f"```{block}\n```\n\n" for block in blocks))
    return page


def test_one_shell_runs_the_console_blocks_and_no_others(folder):
    page = page_of(
        folder,
        "console\n$ mkdir a && cd a\n$ cat > f <<'EOF'\n$ one\n\ntwo  2\nEOF",
        "sh\nrm f",
        "console\n$ cat \\\n  f\n...\ntwo ...\n$ echo $WORD >&2; false  # exit 1\nhello",
    )
    assert follow(page, folder, {"WORD": "hello"}) == ["", "", "$ one\n\ntwo  2\n", "hello\n"]


@pytest.mark.parametrize(
    ("block", "fault"),
    [
        ("$ echo one\ntwo", "page.md:2: the output lacks the line 'two'"),
        ("$ echo 12 files\n2 files", "lacks the line '2 files'"),
        ("$ echo one; echo two\ntwo\none", "lacks the line 'one'"),
        ("$ echo one\n$ echo two\none", "page.md:3: the output lacks"),
        ("$ false\n$ true", "the status was 1, not 0"),
        ("$ true  # exit 1", "the status was 0, not 1"),
        ("$ exit\n$ true", "the shell ended here"),
    ],
)
def test_a_page_that_is_wrong_fails(folder, block, fault):
    with pytest.raises(AssertionError, match=fault):
        follow(page_of(folder, f"console\n{block}"), folder)
