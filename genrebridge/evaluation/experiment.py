"""The paper's experiment (Epure, Khlif and Hennequin 2019, section 5), on any corpus."""

from collections.abc import Iterable, Mapping, Sequence

import polars as pl

from genrebridge.bridge import Bridge
from genrebridge.errors import InputError
from genrebridge.evaluation.methods import LEARNERS, check_learners, make_methods
from genrebridge.evaluation.protocol import assign_folds, scored_tags, splits
from genrebridge.evaluation.results import Evaluation
from genrebridge.evaluation.sizes import parse_sizes
from genrebridge.evaluation.trials import run_trials
from genrebridge.evaluation.vocabularies import distinct_tags
from genrebridge.model.building import build_model
from genrebridge.model.model import Model
from genrebridge.model.training.corpus import make_corpus, require_systems
from genrebridge.model.training.fitting import Precision
from genrebridge.ontology.pivot import PivotSource
from genrebridge.ontology.settings import MAPPINGS
from genrebridge.ontology.vocabulary import VocabularySource
from genrebridge.progress import Progress, no_progress
from genrebridge.tables.items import GUESS, Annotations, ItemColumns, read_annotations
from genrebridge.tables.reading import TableSource

Systems = str | Sequence[str] | Mapping[str, VocabularySource | None]

_NO_GRAPH = {"levenshtein", "ml"}


def evaluate(
    annotations: Annotations,
    sources: Systems = (),
    target: Systems = (),
    *,
    bridge: Bridge | None = None,
    pivot: "PivotSource | Iterable[PivotSource] | None" = None,
    mappings: Sequence[str] = (),
    encoder: str | None = None,
    learners: Sequence[str] = LEARNERS,
    precision: Precision = "paper",
    sizes: str | Iterable[str | int] | None = None,
    folds: int | None = None,
    seeds: Iterable[int] = (0,),
    min_items: int = 16,
    k: int = 5,
    unlabelled: bool = False,
    artists: TableSource | None = None,
    columns: ItemColumns = GUESS,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> Evaluation:
    """Cross-validate each learner, with each mapping, at each training size.

    `sources` and `target` name systems of the annotations, whose vocabularies are then the tags found
    there; or they map those names to vocabularies. A `bridge` may stand for them and for the pivot,
    mapping and encoder: its prior and decisions count, and what it has learned does not. With
    `unlabelled`, the hierarchical learner also sees the items that have no target tag, as in `fit`.
    """
    learners, seeds = _as_list(learners), list(dict.fromkeys(seeds))
    check_learners(learners)
    chosen_sizes = None if sizes is None else parse_sizes(sizes)
    if not seeds or min(seeds) < 0 or k < 1:
        raise InputError("evaluate needs at least one seed, none negative, and k of 1 or more")
    source_vocabularies, target_vocabulary = _vocabularies(sources), _vocabularies(target)
    if bridge and (source_vocabularies or target_vocabulary or pivot or mappings or encoder):
        raise InputError("a bridge has its own sources, target, pivot, mapping and encoder")
    if not bridge and (len(target_vocabulary) != 1 or not source_vocabularies):
        raise InputError("evaluate needs sources and one target, or a bridge")

    progress("reading annotations", 0, 1)
    systems = (
        bridge.model.derivation.settings.systems if bridge else (*source_vocabularies, *target_vocabulary)
    )
    table = read_annotations(annotations, artists, columns=columns, systems=systems)
    progress("mapping", 0, 1)
    if bridge:
        models = [bridge.model]
    else:
        require_systems(sorted(table["system"].unique()), systems[:-1], systems[-1])
        *named, last = _filled(source_vocabularies, table) + _filled(target_vocabulary, table)
        models = [
            build_model(named, last, pivot, mapping, encoder if mapping != "paper" else None)
            for mapping in _as_list(mappings) or MAPPINGS[:1]
        ]

    corpus = make_corpus(models[0], table)
    del table  # far larger than the matrices
    models = [corpus.model, *(model.with_source_tags(corpus.report.added) for model in models[1:])]
    priors = {} if _NO_GRAPH.issuperset(learners) else {_prior_name(model): model for model in models}
    methods = dict(make_methods(learners, corpus, priors, scored_tags(corpus, min_items), precision))
    chosen = list(splits(assign_folds(corpus, folds), chosen_sizes, seeds))
    return run_trials(corpus, methods, chosen, k, unlabelled, jobs, progress)


def _as_list(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(dict.fromkeys(names))


def _vocabularies(systems: Systems) -> dict[str, VocabularySource | None]:
    return dict(systems) if isinstance(systems, Mapping) else dict.fromkeys(_as_list(systems))


def _filled(
    vocabularies: Mapping[str, VocabularySource | None], table: pl.DataFrame
) -> list[tuple[str, VocabularySource]]:
    """A system with no vocabulary gets the tags that it has in the table."""

    def tags_of(system: str) -> list[str]:
        cells = table.filter(system=system)["tag"].unique()
        if cells.is_empty():
            raise InputError(f"the annotations have no tag of '{system}', and it has no vocabulary", [system])
        return distinct_tags(cells)

    return [(name, tags_of(name) if given is None else given) for name, given in vocabularies.items()]


def _prior_name(model: Model) -> str:
    return "own-weights" if model.own_weights else model.derivation.settings.mapping
