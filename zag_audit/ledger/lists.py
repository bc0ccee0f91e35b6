"""The ledger's stored lists, such as an entry's input files or its tests, and their chains of changes.

A list is stored whole once. A later one is stored as its changes from another, which is its base.

Invariants:
- A list is returned only if it hashes to its digest, so a wrong link in a chain can only lose it.
- A new list builds only on a list that is in the ledger, so it depends only on its recording's ancestors.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Container, Mapping
from typing import NamedTuple

from zag_audit.ledger.entries import Listing, StoredList, delta, digest_of

Rows = Mapping[str, str | None]
"""The rows that one stored list sets, with None for a row that it removes from its base."""

_MOST_ROWS_IN_MEMORY = 100
_SPARE_ROWS = 200_000
"""How many rows of longer lists stay in memory too, which saves reading them twice."""
_MOST_CACHED = 8


class ListLink(NamedTuple):
    """One stored form of a list: where it lies, the digest of its base, and its rows if they are few."""

    recording: str
    line: int
    base: str | None
    rows: Rows | None


class ListIndex:
    """The lists of a ledger by digest. Long ones stay on disk until they are asked for."""

    def __init__(self, read_rows: Callable[[str, int], Rows]) -> None:
        """Start an empty index. `read_rows` rereads the rows on a line of a recording."""
        self._read_rows = read_rows
        self._links: dict[str, list[ListLink]] = defaultdict(list)
        self._cache: dict[str, Listing] = {}
        self._spare_rows = _SPARE_ROWS

    def add(self, recording: str, line: int, digest: str, base: str | None, rows: Rows) -> None:
        """Note that a line of a recording stores the list with this digest."""
        kept = rows if len(rows) <= max(_MOST_ROWS_IN_MEMORY, self._spare_rows) else None
        if kept and len(kept) > _MOST_ROWS_IN_MEMORY:
            self._spare_rows -= len(kept)
        self._links[digest].append(ListLink(recording, line, base, kept))

    def complete(self) -> set[str]:
        """Return the digest of each list for which the ledger has a whole chain of links."""
        built_on: dict[str | None, list[str]] = defaultdict(list)
        for digest, links in self._links.items():
            for link in links:
                built_on[link.base].append(digest)
        found, waiting = set[str](), built_on.pop(None, [])
        while waiting:
            found.add(digest := waiting.pop())
            waiting += built_on.pop(digest, [])
        return found

    def get(self, digest: str, expected: Listing | None = None) -> Listing | None:
        """Return the list with this digest, or None if the ledger does not hold all of it.

        `expected` is a list that is known to have this digest. To compare with it is quicker than to hash.
        """
        if digest not in self._cache:
            if not (chain := self.chain(digest, known=self._cache)):
                return None
            rows: dict[str, str | None] = dict(self._cache.get(chain[0].base or "", {}))
            for link in chain:
                rows.update(self._read_rows(link.recording, link.line) if link.rows is None else link.rows)
            if expected is not None and _are_equal(rows, expected):
                listing = expected
            elif digest_of(listing := {k: v for k, v in rows.items() if v is not None}) != digest:
                return None
            self._cache[digest] = listing
            if len(self._cache) > _MOST_CACHED:
                del self._cache[next(iter(self._cache))]
        return self._cache[digest]

    def chain(self, digest: str, known: Container[str] = ()) -> list[ListLink]:
        """Return the fewest links that lead to a list from a whole or a `known` one, or [] if none do.

        Branches can store one list on different bases, so after a merge the links can form loops.
        """
        reached_from: dict[str, tuple[str, ListLink] | None] = {digest: None}
        waiting = deque([digest])
        while waiting:
            for link in self._links.get(current := waiting.popleft(), ()):
                if link.base is None or link.base in known:
                    chain = [link]
                    while step := reached_from[current]:
                        current = step[0]
                        chain.append(step[1])
                    return chain
                if link.base not in reached_from:
                    reached_from[link.base] = current, link
                    waiting.append(link.base)
        return []


def _are_equal(rows: Rows, listing: Listing) -> bool:
    """Return whether two lists are equal. In the same order they compare in a third of the time."""
    return list(rows.values()) == list(listing.values()) if list(rows) == list(listing) else rows == listing


def shortest_form(digest: str, listing: Listing, bases: Mapping[str, Listing]) -> StoredList:
    """Return a list as its changes from the most similar of `bases`, or whole if that is as short."""
    forms = [StoredList(digest=digest, base=id, rows=delta(base, listing)) for id, base in bases.items()]
    best = min(forms, key=lambda form: len(form.rows), default=None)
    if best and len(best.rows) < len(listing):
        return best
    return StoredList(digest=digest, rows=dict(sorted(listing.items())))
