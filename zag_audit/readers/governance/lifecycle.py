"""The stages of a system's life, after ISO/IEC 5338, and the evidence that a team names for each."""

from msgspec import Struct

from zag_audit.core.datafiles.conversion import fit
from zag_audit.core.datafiles.tree import Mapping, Node
from zag_audit.core.errors import ZagError, refuse_repeats, unknown_name_error
from zag_audit.core.location import Text
from zag_audit.readers.governance.risks import is_a_reason, refuse_blanks

LIFECYCLE_FILE = ".workspace/lifecycle.yaml"


class LifecycleStage(Struct, frozen=True):
    """One of the fixed stages of a system's life cycle, such as "Deployment"."""

    id: str
    title: str
    meaning: str


STAGES = tuple(
    LifecycleStage(title.lower().replace(" ", "-"), title, meaning)
    for title, meaning in (
        ("Inception", "Decide what the system is for, whom it affects and what it must do."),
        ("Design and development", "Choose the design, prepare the data and build the system."),
        ("Verification and validation", "Show that it meets its requirements and serves its purpose."),
        ("Deployment", "Put it to work in its real setting."),
        ("Operation and monitoring", "Run it, watch it, repair it and support its users."),
        ("Continuous validation", "Keep testing it in use, because its data and behaviour can drift."),
        ("Re-evaluation", "Weigh its goals and risks again, with what its use has shown."),
        ("Retirement", "Withdraw or replace it, and deal with its data and models."),
    )
)


class Plan(Struct, frozen=True, rename="kebab"):
    """What a team declares for one life cycle stage: its owner and its evidence.

    A plan has no status, since the status comes from the evidence.
    """

    owner: Text | None = None
    note: Text | None = None
    not_applicable: Text | None = None
    requirements: tuple[Text, ...] = ()
    runs: tuple[Text, ...] = ()
    tests: tuple[Text, ...] = ()
    documents: tuple[Text, ...] = ()

    @property
    def evidence(self) -> tuple[Text, ...]:
        """All the requirements, runs, tests and documents that a team names for one life cycle stage.

        With none, and no reason under `not_applicable`, the stage has not started.
        """
        return (*self.requirements, *self.runs, *self.tests, *self.documents)


class Lifecycle(Struct, frozen=True):
    """A team's plans for the life cycle stages, keyed by stage id."""

    plans: dict[str, Plan] = {}

    @property
    def stages(self) -> list[tuple[LifecycleStage, Plan]]:
        """Every life cycle stage in order, with the team's plan for it, which is empty if none is given."""
        return [(stage, self.plans.get(stage.id, Plan())) for stage in STAGES]


class LifecycleFile(Struct, frozen=True):
    """The content of lifecycle.yaml, with the stages named as the team wrote them."""

    stages: dict[Text, Plan] = {}


def read_lifecycle(text: str, path: str) -> Lifecycle:
    """Parse and validate the text of lifecycle.yaml."""
    from zag_audit.core.datafiles.yaml import parse_yaml  # slow to import, and most have no such file

    tree = parse_yaml(text, path)
    _refuse_misplaced_keys(tree)
    plans = fit(tree, LifecycleFile).stages
    refuse_repeats("stage", ((_id(name), name) for name in plans), "Join the two.")
    ids = [stage.id for stage in STAGES]
    for name, plan in plans.items():
        if _id(name) not in ids:
            raise unknown_name_error("stage", name, ids)
        _validate_plan(plan)
    return Lifecycle({_id(name): plan for name, plan in plans.items()})


def _id(name: str) -> str:
    return "-".join(name.lower().replace("_", " ").split())


def _refuse_misplaced_keys(tree: Node) -> None:
    """Raise an error for a stage outside "stages:", or for a stage that declares its own status.

    For these two likely mistakes, the nearest known key would be a poor hint.
    """
    for key, stages in tree.items() if isinstance(tree, Mapping) else ():
        if any(stage.id == _id(key) for stage in STAGES):
            raise ZagError(f'"{key}" is out of place.', 'Indent the stages below "stages:".', key.location)
        for plan in stages.values() if isinstance(stages, Mapping) else ():
            for name in plan if isinstance(plan, Mapping) else ():
                if name.lower() in ("status", "state", "done"):
                    hint = 'Name its evidence under "requirements", "runs", "tests" or "documents".'
                    raise ZagError("A stage cannot declare its status.", hint, name.location)


def _validate_plan(plan: Plan) -> None:
    refuse_blanks(plan.evidence)
    for id in plan.requirements:
        if "/" not in id.strip("/"):
            hint = 'Write STANDARD/ID, as in "iso-iec-5338/verification".'
            raise ZagError(f'"{id[:200]}" is not the full id of a requirement.', hint, id.location)
    if (reason := plan.not_applicable) is None:
        return
    if not is_a_reason(reason):
        hint = "Say why the stage does not apply, or remove the key."
        raise ZagError('"not-applicable" needs a reason.', hint, reason.location)
    if plan.evidence:
        hint = 'Remove the evidence, or "not-applicable".'
        raise ZagError("A stage that does not apply cannot have evidence.", hint, reason.location)
