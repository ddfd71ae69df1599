"""Groups sources that do not count as independent of one another."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from typing_extensions import TypedDict

from jurybox.core.evidence.addresses import address_key, destination
from jurybox.core.evidence.dates import read_date
from jurybox.core.evidence.publishers import WELL_KNOWN, initials_of, outlet_key
from jurybox.core.evidence.report import Source
from jurybox.core.evidence.sites import outlet_keys_of_site, site_named_by, site_of
from jurybox.core.evidence.titles import read_title

if TYPE_CHECKING:
    from jurybox.core.evidence.stories import Pairs


class Group(TypedDict):
    """The sources of one origin, with a reason for each merge."""

    sources: list[str]
    reasons: list[str]


class _Origins:
    """A partition of sources into origins, built by merging. `labels` holds the first source of each one's origin."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._ids = [source.id for source in sources]
        self.labels = list(range(len(sources)))
        self._members = {position: [position] for position in self.labels}
        self._reasons: list[tuple[int, str]] = []

    def merge(self, a: int, b: int, because: str) -> None:
        """Join the origins of the sources at positions `a` and `b`, and record the reason if they were apart."""
        kept, absorbed = sorted((self.labels[a], self.labels[b]))
        if kept == absorbed:
            return
        for position in self._members[absorbed]:
            self.labels[position] = kept
        self._members[kept] += self._members.pop(absorbed)
        self._reasons.append((kept, f"{self._ids[min(a, b)]} and {self._ids[max(a, b)]} {because}."))

    def groups(self) -> list[Group]:
        """Return each origin's source ids, with the reasons for which they were merged."""
        groups = {
            label: Group(sources=[self._ids[position] for position in sorted(members)], reasons=[])
            for label, members in self._members.items()
        }
        for position, reason in self._reasons:
            groups[self.labels[position]]["reasons"].append(reason)
        return list(groups.values())


def group_by_origin(sources: Sequence[Source]) -> list[Group]:
    """Group the sources that are not independent, because they share a publisher, an address or a story.

    Groups are in the order of the sources. Merges chain, so the grouping does not depend on that order. A source with
    no outlet, address or title is an origin of its own: blanks are never alike.
    """
    origins = _Origins(sources)
    names = _merge_by_publisher(origins, sources)
    _merge_by_title(origins, sources, names)
    return origins.groups()


def _merge_by_publisher(origins: _Origins, sources: Sequence[Source]) -> set[str]:
    """Merge the origins of sources that share an id, an outlet, a site or an address.

    Return the keys of all the outlets that the sources name.
    """
    outlets = [outlet_key(source.outlet or "") for source in sources]
    addresses = [destination(source.url or "") for source in sources]
    sites = [(site_of(url), site_named_by(source.outlet or "")) for url, source in zip(addresses, sources, strict=True)]
    first_with: dict[tuple[str, str], int] = {}

    def merge_by_key(position: int, kind: str, key: str | None, because: str) -> None:
        """Merge a source's origin with that of the first source that had the same key of this kind.

        None matches nothing.
        """
        if key is not None:
            origins.merge(first_with.setdefault((kind, key), position), position, because)

    for position, source in enumerate(sources):
        merge_by_key(position, "id", source.id, "are one source, listed twice")
        merge_by_key(position, "outlet", outlets[position], f"come from the same outlet, {source.outlet}")
        for site in sites[position]:
            merge_by_key(position, "site", site, f"come from the same site, {site}")
        merge_by_key(position, "address", address_key(addresses[position]), "have the same address")
    names = {outlet for outlet in outlets if outlet}
    spelt_out: defaultdict[str, dict[str | None, int]] = defaultdict(dict)
    for position, source in enumerate(sources):
        if initials := initials_of(source.outlet or ""):
            spelt_out[initials][outlets[position]] = position
    for initials, holders in spelt_out.items():
        # Initials that fit two of the outlets say nothing.
        if len(holders) == 1 and (short := first_with.get(("outlet", initials))) is not None:
            [full] = holders.values()
            origins.merge(short, full, f"come from the same outlet, {sources[full].outlet}")
    for position in range(len(sources)):
        for site in filter(None, sites[position]):
            for name in outlet_keys_of_site(site):
                names.add(name)
                if (namesake := first_with.get(("outlet", name))) is not None:
                    origins.merge(namesake, position, f"come from {sources[namesake].outlet} and its site, {site}")
                elif name in WELL_KNOWN:
                    merge_by_key(position, "brand", name, f"come from sites of one outlet, such as {site}")
    return names


def _merge_by_title(origins: _Origins, sources: Sequence[Source], outlets: set[str]) -> None:
    """Merge the origins of sources whose titles are nearly identical, or that tell the same story within a day."""
    titles = {
        position: title for position, source in enumerate(sources) if (title := read_title(source.title or "", outlets))
    }
    if len(titles) < 2:
        return
    from jurybox.core.evidence.stories import compare_titles

    positions = list(titles)
    likeness = compare_titles(list(titles.values()), [read_date(sources[position].date) for position in positions])
    for pairs, because in (
        (likeness.near_identical, "have near-identical titles"),
        (likeness.same_story, "tell the same story within a day"),
    ):
        for a, b in _spanning_links(pairs):
            origins.merge(positions[a], positions[b], because)


def _spanning_links(pairs: "Pairs") -> Iterator[tuple[int, int]]:
    """Yield just enough of the matching pairs to connect all that they connect, which is a spanning forest.

    So 200 copies of a title need 199 links, and not 19,900.
    """
    unreached = pairs.sum(axis=0) > pairs.diagonal()
    for start in unreached.nonzero()[0].tolist():
        frontier = [start] if unreached[start] else []
        unreached[start] = False
        for reached in frontier:
            for neighbour in (pairs[reached] & unreached).nonzero()[0].tolist():
                unreached[neighbour] = False
                frontier.append(neighbour)
                yield reached, neighbour
