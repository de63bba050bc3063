"""Keeping text from being run as a formula when a spreadsheet opens a CSV or TSV file.

Such text is written after an apostrophe, which the readers take off again. The patterns serve both
`re` and Polars.
"""

import re

GUARDED = r"^'+[=+\-@\t\r]"
RISKY = r"^'*[=+\-@\t\r]"
# TSV is also what scripts read, and they join on ids such as `-x3Fq`, so it leaves a plain word alone.
HARMLESS = {
    "csv": r"^[+\-]([0-9]*\.?[0-9]+([eE][+\-]?[0-9]+)?)?$",
    "tsv": r"^[+\-@][0-9A-Za-z_.\-]*$",
}
_is_risky = re.compile(RISKY).match


def guard(text: str, format: str) -> str:
    """Text as it is written to a `csv` or `tsv` file.

    >>> guard("=1+1", "csv"), guard("-3.5", "csv")
    ("'=1+1", '-3.5')
    """
    return f"'{text}" if _is_risky(text) and not re.fullmatch(HARMLESS[format], text) else text
