"""`genrebridge rebuild`."""

from genrebridge.cli import options
from genrebridge.cli.printing import tell


def rebuild(
    bridge: options.BridgeFile,
    output: options.BridgeOutput,
    sources: options.Sources = None,
    target: options.Target = None,
    pivots: options.Pivots = None,
    branches: options.Branches = None,
    tag_columns: options.TagColumns = None,
) -> None:
    """Take new versions of vocabularies or of the pivot, and keep decisions, learned weights and edits."""
    from genrebridge.model.storage import load_model, save_model
    from genrebridge.versions import rebuilding

    model, report = rebuilding.rebuild(
        load_model(bridge),
        [options.split_name(source) for source in sources or ()],
        options.split_name(target) if target else None,
        pivots,
        branches,
        tag_columns,
    )
    save_model(model, output)
    tell(f"{report}\nsaved {output}")
