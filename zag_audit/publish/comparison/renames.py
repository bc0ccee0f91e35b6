"""Finds the files with findings that were only renamed between two packs."""

from collections import defaultdict

from zag_audit.publish.comparison.packs import VerifiedPack


def renamed_files(old: VerifiedPack, new: VerifiedPack) -> dict[str, str]:
    """Return the new path of each renamed file that has findings in both packs, by its old path.

    A file counts as renamed if it alone is gone, and one file alone is new, with the same digest.
    """
    had, has = ({each.path for each in pack.dossier.findings.items} for pack in (old, new))
    if had <= has or has <= had:
        return {}
    before, after = old.files(), new.files()
    gone, come = _by_digest(before, had - has - after.keys()), _by_digest(after, has - had - before.keys())
    pairs = ((gone[digest], come[digest]) for digest in gone.keys() & come.keys())
    return dict(sorted((was[0], now[0]) for was, now in pairs if len(was) == len(now) == 1))


def _by_digest(digests: dict[str, str], paths: set[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for path in paths & digests.keys():
        found[digests[path]].append(path)
    return found
