"""Translate music genre tags between tag systems, through an RDF genre graph."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from genrebridge.alignment.formats.pairs import Alignment as Alignment
    from genrebridge.alignment.formats.pairs import NoMatch as NoMatch
    from genrebridge.alignment.formats.pairs import Pair as Pair
    from genrebridge.alignment.formats.pairs import Relation as Relation
    from genrebridge.bridge import Bridge as Bridge
    from genrebridge.bridge import translate as translate
    from genrebridge.discovery.building import build_index as build_index
    from genrebridge.discovery.evaluation import evaluate_discovery as evaluate_discovery
    from genrebridge.discovery.evidence import Evidence as Evidence
    from genrebridge.discovery.index import Index as Index
    from genrebridge.discovery.search.results import SearchResults as SearchResults
    from genrebridge.errors import GenrebridgeError as GenrebridgeError
    from genrebridge.errors import InputError as InputError
    from genrebridge.errors import MissingExtraError as MissingExtraError
    from genrebridge.evaluation.experiment import evaluate as evaluate
    from genrebridge.evaluation.results import Evaluation as Evaluation
    from genrebridge.learners.estimators import MaximumAPosteriori as MaximumAPosteriori
    from genrebridge.learners.estimators import MaximumLikelihood as MaximumLikelihood
    from genrebridge.ontology.tags import Tag as Tag
    from genrebridge.tables.layout import ItemColumns as ItemColumns
    from genrebridge.translation.assignment import AssignOptions as AssignOptions
    from genrebridge.translation.explanation import Explanation as Explanation
    from genrebridge.translation.translator import Translation as Translation

__version__ = "0.2.0"

# Each name is imported on first use, so that `import genrebridge` costs nothing.
_MODULES = {
    "Alignment": "alignment.formats.pairs",
    "AssignOptions": "translation.assignment",
    "Bridge": "bridge",
    "Evaluation": "evaluation.results",
    "Evidence": "discovery.evidence",
    "Explanation": "translation.explanation",
    "GenrebridgeError": "errors",
    "Index": "discovery.index",
    "InputError": "errors",
    "ItemColumns": "tables.layout",
    "MaximumAPosteriori": "learners.estimators",
    "MaximumLikelihood": "learners.estimators",
    "MissingExtraError": "errors",
    "NoMatch": "alignment.formats.pairs",
    "Pair": "alignment.formats.pairs",
    "Relation": "alignment.formats.pairs",
    "SearchResults": "discovery.search.results",
    "Tag": "ontology.tags",
    "Translation": "translation.translator",
    "build_index": "discovery.building",
    "evaluate": "evaluation.experiment",
    "evaluate_discovery": "discovery.evaluation",
    "translate": "bridge",
}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'genrebridge' has no attribute '{name}'")
    value = globals()[name] = getattr(import_module(f"genrebridge.{_MODULES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
