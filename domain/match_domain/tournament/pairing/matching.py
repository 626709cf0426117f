"""The cheapest way to put everyone in a pair, where a cost has several parts that count in order."""

from collections.abc import Mapping, Sequence

from match_domain.engine.errors import bad_request

Pair = tuple[int, int]
Cost = tuple[int, ...]

# rustworkx works in signed 128-bit integers, and does not notice an overflow.
_LARGEST = 2**127 - 1


def cheapest_pairs(count: int, costs: Mapping[Pair, Cost]) -> list[Pair] | None:
    """Pairs off 0 to count - 1 from the pairs in `costs`, lower first in each. None if someone would be left over."""
    import rustworkx  # With numpy, it is too slow to load for commands that pair nothing.

    flat = _reduced(count, list(costs), _flattened(count, costs))
    dearest = max(flat, default=0)
    # The library keeps each vertex's dual doubled and adds two of them. A dual can gather a weight from every pair.
    if 4 * count * dearest > _LARGEST:
        raise bad_request("These points and rounds are too large to be paired by the procedure. Pair by hand.")
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(count))
    graph.add_edges_from([(a, b, dearest + 1 - cost) for (a, b), cost in zip(costs, flat, strict=True)])
    found = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(pair), max(pair)) for pair in found) if 2 * len(found) == count else None


def _flattened(count: int, costs: Mapping[Pair, Cost]) -> list[int]:
    """One integer for each cost. A unit of one part outweighs all that the later parts can add up to."""
    flat = [0] * len(costs)
    for part in zip(*costs.values(), strict=True):
        # Each pair is counted at its higher end, which it shares with no other pair of a matching.
        dearest = [0] * count
        for (_, high), cost in zip(costs, part, strict=True):
            if cost > dearest[high]:
                dearest[high] = cost
        scale = sum(sorted(dearest)[count // 2 :]) + 1
        flat = [before * scale + cost for before, cost in zip(flat, part, strict=True)]
    return flat


def _reduced(count: int, pairs: Sequence[Pair], costs: Sequence[int]) -> list[int]:
    """Takes a share for each vertex off all its costs, so that it has a pair that costs nothing.

    Every full matching gets cheaper by the same sum, so the cheapest stays the cheapest. The library finds most of it
    at once, and holds the interpreter's lock for a third as long.
    """
    choices: list[list[tuple[int, int]]] = [[] for _ in range(count)]
    for (a, b), cost in zip(pairs, costs, strict=True):
        choices[a].append((cost, b))
        choices[b].append((cost, a))
    shares = [min((cost for cost, _ in own), default=0) // 2 for own in choices]
    for vertex, own in enumerate(choices):
        shares[vertex] = min((cost - shares[other] for cost, other in own), default=0)
    return [cost - shares[a] - shares[b] for (a, b), cost in zip(pairs, costs, strict=True)]
