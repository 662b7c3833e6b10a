"""The IRIs of the ontology's concepts and properties."""

from rdflib import Namespace, URIRef
from rdflib.term import Node

from hilum.ontology.concepts import Kind

HL = Namespace("urn:hilum:schema:")


def iri(kind: Kind, id_: str) -> URIRef:
    return URIRef(f"urn:hilum:{kind}:{id_}")


def local_name(node: Node) -> str:
    """The end of an IRI, after its last colon, slash or hash.

    >>> local_name(iri(Kind.ANATOMY, "lung"))
    'lung'
    """
    with_colons = str(node).replace("#", ":").replace("/", ":")
    return with_colons.rpartition(":")[2]
