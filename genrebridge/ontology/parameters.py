"""The mapping's parameters and the order of its rules, as a bridge's graph gives them."""

from functools import cache

from pyoxigraph import Literal

from genrebridge.errors import InputError
from genrebridge.ontology.namespaces import PARAMETER, PARAMETERS_GRAPH, XSD
from genrebridge.ontology.shipped import parameter_triples
from genrebridge.ontology.store import Graph
from genrebridge.ontology.terms import rdf
from genrebridge.text.numbers import finite_number


class Parameters(dict[str, str]):
    """Each value by its parameter's local name. `ontology/parameters/` says what each does."""

    @classmethod
    def read(cls, graph: Graph) -> "Parameters":
        parameters = cls()
        for parameter, value in graph.rows("graph/parameters"):
            name = parameter.value.removeprefix(PARAMETER)
            if parameters.setdefault(name, value.value) != value.value:
                raise InputError(f"parameter:{name} has two values: delete the old one", [name])
        for name, usual in _usual().items():  # so that a bad edit is never saved
            if name in parameters and usual.datatype.value != XSD + "string":
                parameters.number(name)
        return parameters.completed()

    def completed(self) -> "Parameters":
        """With the usual value of each one that was deleted, or that is newer than the bridge."""
        return Parameters({**{name: usual.value for name, usual in _usual().items()}, **self})

    def __missing__(self, name: str) -> str:
        raise InputError(f"the graph <{PARAMETERS_GRAPH}> gives parameter:{name} no rdf:value", [name])

    def number(self, name: str) -> float:
        text = self[name]
        if (value := finite_number(text)) is None:
            raise InputError(f"parameter:{name} is '{text}': give it a number", [name])
        return value

    def numbers(self, group: str) -> dict[str, float]:
        """The numbers whose names start with `group` and a hyphen, by the rest of their names."""
        start = f"{group}-"
        return {name.removeprefix(start): self.number(name) for name in self if name.startswith(start)}


@cache
def _usual() -> dict[str, Literal]:
    return {
        parameter.value.removeprefix(PARAMETER): value
        for parameter, predicate, value in parameter_triples()
        if predicate == rdf.value
    }
