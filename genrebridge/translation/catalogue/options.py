"""What to give for each item of a table."""

from dataclasses import dataclass, field

from genrebridge.errors import InputError
from genrebridge.tables.layout import ItemColumns
from genrebridge.translation.assignment import AssignOptions


@dataclass(frozen=True)
class CatalogueOptions:
    """`select` is how many of the best target tags to give, None for all, or the rules for a set to write.

    `system` is the source of tags whose system the table does not name. With `add_column`, the table
    comes back with each row's translation in a column of that name.
    """

    select: int | AssignOptions | None = 10
    lang: str | None = None
    system: str | None = None
    columns: ItemColumns = field(default_factory=ItemColumns)
    add_column: str | None = None
    details: bool = (
        False  # beside that column, one with each tag's confidence and one with how it was reached
    )

    def __post_init__(self) -> None:
        if isinstance(self.select, int) and self.select < 1:
            raise InputError(f"top must be 1 or more, not {self.select}", [self.select])
        if self.add_column is not None and self.select is None:
            raise InputError(
                "one column cannot hold every target tag: ask for the top few, or a set to assign"
            )
        if self.add_column is not None and not self.add_column.strip():
            raise InputError("the added column needs a name")
        if self.details and self.add_column is not None and not isinstance(self.select, AssignOptions):
            raise InputError("only assigned tags have details: leave out the number of top tags")

    @property
    def added_columns(self) -> list[str]:
        name = self.add_column or ""
        return [name, f"{name}_confidence", f"{name}_how"] if self.details else [name]
