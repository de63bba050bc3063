"""The properties and classes that Python writes, as the store's terms."""

from pyoxigraph import NamedNode

from genrebridge.ontology import namespaces


class Terms:
    """The terms of one namespace, as attributes: `skos.broader`."""

    def __init__(self, namespace: str) -> None:
        self._namespace = namespace

    def __getattr__(self, name: str) -> NamedNode:
        if name.startswith("_"):
            raise AttributeError(name)
        term = NamedNode(self._namespace + name)
        setattr(self, name, term)
        return term


gb = Terms(namespaces.GB)
dbo = Terms(namespaces.DBO)
dct = Terms(namespaces.DCT)
owl = Terms(namespaces.OWL)
rdf = Terms(namespaces.RDF)
rdfs = Terms(namespaces.RDFS)
skos = Terms(namespaces.SKOS)
