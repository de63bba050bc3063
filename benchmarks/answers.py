"""How often the one tag that is written is right, wrong or missing."""

import argparse

from benchmarks.answer_sets import PARTS, SETS, outcomes
from benchmarks.harness import print_table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument(
        "--errors", action="store_true", help="list those of the tune rows; never of the test rows"
    )
    options = parser.parse_args()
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
                ]
            )
            for each in found if options.errors and part == "tune" else ():
                if not each.is_right:
                    written = each.written and f"{each.written.tag} ({each.written.how})"
                    print(f"{name}: {each.text} -> {written}, not {' or '.join(sorted(each.right))}")
        print_table(f"The {part} rows", ["Set", "Texts", "Right", "Wrong", "Unanswered"], rows)


if __name__ == "__main__":
    main()
