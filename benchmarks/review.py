"""A simulated review: the reference decides the tags in our order, and the errors that remain are counted."""

import argparse
from collections import Counter
from collections.abc import Mapping

import genrebridge as gb
from benchmarks.answer_sets import PARTS, SETS, bridge_of, outcomes, references
from benchmarks.harness import print_table

Right = Mapping[str, frozenset[str]]


def decisions(bridge: gb.Bridge, right: Right, count: int) -> dict[str, str]:
    """The reviewer keeps a right answer. A head that the reference lacks goes where most of its compounds do."""
    by_name = {text.casefold(): targets for text, targets in right.items()}
    decided = {}
    for row in bridge.review_order(dict.fromkeys(right, 1)):
        tags = [row.tag] if row.tag.name.casefold() in by_name else row.moves.tags
        votes = Counter(target for tag in tags for target in sorted(by_name.get(tag.name.casefold(), ())))
        if votes:
            ours = row.target and row.target.name
            decided[row.tag.name] = max(votes, key=lambda target: (votes[target], target == ours))
        if len(decided) == count:
            break
    return decided


def review(name: str, part: str, count: int, *, show: bool) -> list[object]:
    bridge, right = bridge_of(name), references(name, part)
    decided = decisions(bridge, right, count)
    before, after = outcomes(name, part), outcomes(name, part, bridge.with_decisions(decided))
    own = {text.casefold() for text in decided}
    alone = [new if old.text.casefold() in own else old for old, new in zip(before, after, strict=True)]
    for old, new in zip(alone, after, strict=True):
        if show and old.is_right and not new.is_right:
            written = new.written and f"{new.written.tag} ({new.written.how})"
            print(f"{name}: {new.text} -> {written}, not {' or '.join(sorted(new.right))}")
    errors = [sum(not each.is_right for each in found) for found in (before, alone, after)]
    return [name, len(decided), *errors, errors[0] - errors[-1]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--decisions", type=int, default=50)
    parser.add_argument(
        "--errors",
        action="store_true",
        help="list those that carrying makes in the tune rows; never the test rows",
    )
    options = parser.parse_args()
    header = ["Set", "Decisions", "Errors before", "After, not carrying", "After, carrying", "Removed"]
    for part in options.parts:
        show = options.errors and part == "tune"
        rows = [review(name, part, options.decisions, show=show) for name in options.sets]
        print_table(f"The {part} rows", header, rows)


if __name__ == "__main__":
    main()
