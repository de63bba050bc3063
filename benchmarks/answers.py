"""How often the one tag that is written is right, wrong or missing."""

import argparse

from benchmarks import lookup_peers
from benchmarks.answer_sets import PARTS, SETS, bridge_of, outcomes, references
from benchmarks.harness import print_table


def peer_shares(name: str, part: str) -> list[float]:
    """The share that each peer gets right. A peer compares a text with the target tags' labels, and always answers."""
    right, targets = references(name, part), bridge_of(name).target_tags
    shares = []
    for nearest in lookup_peers.available().values():
        found = zip(nearest(list(right), [tag.label for tag in targets]), right.values(), strict=True)
        shares.append(sum(targets[place].name in wanted for place, wanted in found) / len(right))
    return shares


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument(
        "--errors", action="store_true", help="list those of the tune rows; never of the test rows"
    )
    parser.add_argument("--peers", action="store_true", help="add the share that two plain lookups get right")
    options = parser.parse_args()
    peers = [lookup_peers.TITLES[peer] for peer in lookup_peers.available() if options.peers]
    for part in options.parts:
        rows = []
        for name in options.sets:
            found = outcomes(name, part)
            right = sum(each.is_right for each in found) / len(found)
            unanswered = sum(each.written is None for each in found) / len(found)
            rows.append(
                [
                    name,
                    f"{len(found):,}",
                    *(f"{share:.3f}" for share in (right, 1 - right - unanswered, unanswered)),
                    *(f"{share:.3f}" for share in (peer_shares(name, part) if peers else ())),
                ]
            )
            for each in found if options.errors and part == "tune" else ():
                if not each.is_right:
                    written = each.written and f"{each.written.tag} ({each.written.how})"
                    print(f"{name}: {each.text} -> {written}, not {' or '.join(sorted(each.right))}")
        print_table(f"The {part} rows", ["Set", "Texts", "Right", "Wrong", "Unanswered", *peers], rows)


if __name__ == "__main__":
    main()
