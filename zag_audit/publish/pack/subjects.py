"""Tells whether a pack is about accessibility or about AI, so that it holds no report with nothing to say."""

import re

from zag_audit.publish.conformance.report import followed_standards
from zag_audit.publish.dossier.dossier import Dossier

_ABOUT_AI = re.compile(
    r"\bAI\b|\bLLM|(?i:artificial intelligence|machine learning|agentic|model card|dataset)"
)


def covers_accessibility(dossier: Dossier) -> bool:
    """Return whether the team follows a standard of accessibility, or has tested or declared a problem."""
    statement = dossier.accessibility
    if followed_standards(dossier) or dossier.context.only:
        return bool(followed_standards(dossier) or statement.criteria)
    # Rules on prose give evidence of some criteria in every project.
    is_tested = any(entry.type != "check" for each in statement.criteria for entry in each.evidence)
    is_tested = is_tested or any(each.rule for each in statement.failures)
    is_followed = any(each.claimed or each.tracked for each in statement.criteria) or any(
        "accessib" in each.title.lower() for each in dossier.statement.standards
    )
    return is_tested or is_followed or bool(statement.themes or statement.declared_problems)


def covers_ai(dossier: Dossier) -> bool:
    """Return whether the team follows a standard on AI, or has anything to show of a model or a system."""
    cards = (dossier.system_card, *dossier.model_cards)
    return not dossier.context.only and (
        any(_ABOUT_AI.search(each.title) for each in dossier.statement.standards)
        or any(card.measures or card.accounts or card.path for card in cards)
        or any(fact.values for card in cards for fact in card.facts)
        or any(stage.status != "not-started" or stage.owner or stage.note for stage in dossier.stages)
        or any(part.requirement.claimed or part.enclosures for part in dossier.annex_iv)
        or dossier.impact is not None
    )
