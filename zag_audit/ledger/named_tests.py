"""The status of the tests that a requirement names by a glob, as one source of its evidence."""

import re
from fnmatch import translate

from msgspec.structs import replace

from zag_audit.core.english import brief_list
from zag_audit.ledger import outcome
from zag_audit.ledger.entries import Evidence, RunEntry, contents_of, label
from zag_audit.ledger.evidence_spec import EvidenceSpec
from zag_audit.ledger.freshness import EntryFreshness
from zag_audit.ledger.importers.contents import TestOutcome
from zag_audit.ledger.outcome import Reason, conclude, run_problems
from zag_audit.ledger.sources import (
    Evaluation,
    EvidenceSource,
    combined_source,
    evaluated_items,
    open_failure_reasons,
)
from zag_audit.ledger.tags import SCAN_PREFIX

_ALL_SKIPPED = Reason("not-tested", "Every test of such a name was skipped.")
INAPPLICABLE = Reason("not-tested", "The pages hold nothing that such a rule applies to.")


def tests_source(spec: EvidenceSpec, glob: str, freshness: EntryFreshness) -> EvidenceSource:
    """Return a requirement's evidence from the tests whose ids match a glob, in any run that has them."""
    # Brackets are part of many test names, so only * and ? have a meaning.
    matches = re.compile(translate(glob.replace("[", "[[]"))).match
    literal = max(re.split(r"[*?]", glob), key=len)  # to look for this first is ten times as fast
    found: dict[int, tuple[Evidence, dict[str, TestOutcome]]] = {}

    def named(entry: Evidence) -> dict[str, TestOutcome]:
        if id(entry) not in found:
            # A wildcard does not reach the rules that are only best practice.
            tests = (
                (test, contents.tests[test])
                for contents in contents_of(entry)
                for test in [each for each in contents.tests if literal in each]
                if matches(test) and (test == glob or test not in contents.advisory)
            )
            found[id(entry)] = entry, outcome.worst_outcomes(tests)
        return found[id(entry)][1]

    def read(entry: Evidence) -> Evaluation:
        assert isinstance(entry, RunEntry)
        tests = named(entry)
        reasons = [*run_problems(entry), *outcome.evaluate_tests(tests)]
        if expected := [id for each in contents_of(entry) for id in each.expected_failures if id in tests]:
            reasons.append(Reason("failed", f"Marked as known to fail: {brief_list(expected)}."))
        if entry.witness == "unseen":
            reasons.append(outcome.UNSEEN)
        if tests and not expected and not outcome.any_ran(tests.values()):
            reasons.append(INAPPLICABLE if all(id.startswith(SCAN_PREFIX) for id in tests) else _ALL_SKIPPED)
        return reasons, outcome.describe_tests(tests)

    def speaks_against(entry: Evidence) -> bool:
        return "failed" in named(entry).values() or bool(run_problems(entry))

    # 1. Find the runs that report a matching test, with all of their variants.
    names = {record.entry.name for record in (*freshness.current, *freshness.stale) if named(record.entry)}
    runs = freshness.where(lambda entry: isinstance(entry, RunEntry) and entry.name in names)
    # A variant that crashed before it could report on these tests counts against them.
    current = [record for record in runs.current if named(record.entry) or run_problems(record.entry)]
    stale = [replace(r, unresolved=r.unresolved and speaks_against(r.entry)) for r in runs.stale]
    stale = [record for record in stale if named(record.entry) or record.unresolved]
    replaced = [record for record in runs.replaced if speaks_against(record.entry)]
    # 2. Evaluate each run by its matching tests. With no current run, the source cannot pass.
    items = evaluated_items(spec, EntryFreshness(current, stale, replaced), read)
    if not current:
        return combined_source("tests", glob, items, f"No recorded test matches {glob}.")

    ran = {id for record in current for id, result in named(record.entry).items() if result != "skipped"}
    # 3. Count the current runs and the open failures. One variant may skip what another runs.
    counted = [
        item for item in items if item.state == "current" and not (ran and item.result == "not-tested")
    ]
    reasons = [
        *(Reason(item.result, why) for item in counted for why in item.why),
        *open_failure_reasons(items),
    ]
    # 4. A matching test that only a stale suite or variant has run makes the source stale.
    fresh = {label(record.entry) for record in runs.current}
    for entry in (record.entry for record in stale if label(record.entry) not in fresh):
        if left := sorted(id for id, result in named(entry).items() if result != "skipped" and id not in ran):
            reasons.append(Reason("stale", f"Only the stale run {label(entry)} holds {brief_list(left)}."))
    # 5. So does a matching test that a current run left out, unless it has run on today's files.
    for entry in (record.entry for record in runs.current if isinstance(record.entry, RunEntry)):
        if left := [
            id for id, has_run in entry.omitted.items() if not has_run and matches(id) and id not in ran
        ]:
            reasons.append(Reason("stale", f"The last run of {label(entry)} left out {brief_list(left)}."))
    return EvidenceSource("tests", glob, *conclude(reasons), items)
