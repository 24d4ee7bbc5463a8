"""OWL's functional syntax to axioms."""

from ontoembed.io.input_file import InputFile
from ontoembed.ontology.draft import Draft
from ontoembed.readers.owl.axioms import Axioms
from ontoembed.readers.owl.tokens import Tokens
from ontoembed.readers.owl.vocabulary import MAX_DEPTH, Node


def read(source: InputFile, draft: Draft, _settings: object) -> None:
    """Read a file in the functional syntax."""
    axioms, tokens = Axioms(draft), Tokens(source)
    node: Node = ["file"]
    around: list[Node] = []
    ontology: Node | None = None
    for token in tokens:
        if token == "(":
            if node[0] == "HasKey" and node[1:] and not str(node[-1]).isalpha():
                node.append("properties")  # the only brackets without a keyword
            if len(node) < 2 or not isinstance(node[-1], str) or not node[-1].isalpha():
                raise tokens.error("a bracket opens without a keyword")
            around.append(node)
            node = [node.pop()]
            if len(around) > MAX_DEPTH:
                raise tokens.error(f"expressions nest over the limit of {MAX_DEPTH} levels")
            if node[0] == "Ontology":
                ontology = node
        elif token == ")":
            if not around:
                raise tokens.error("a bracket closes that was not opened")
            done, node = node, around.pop()
            if node is ontology:
                _state(done, ontology, axioms, tokens)
            elif around:
                node.append(done)
            elif done[0] == "Prefix" and len(done) == 4 and all(isinstance(part, str) for part in done):
                tokens.prefixes[done[1].removesuffix(":")] = done[3]
            elif done is not ontology:
                raise tokens.error(f"{done[0]} is malformed, or stands outside Ontology(...)")
        elif token[0] == '"':
            node.append(tokens.literal(token))
        elif token[0] == "<" or (":" in token and node[0] != "Prefix"):
            node.append(tokens.iri(token))
        elif token.isalpha() or token.isdigit() or node[0] == "Prefix":
            node.append(token)
        else:
            raise tokens.error(f"'{token[:60]}' is neither a name nor a keyword")
    if around or ontology is None or len(node) > 1:
        raise tokens.error("the file does not end with the closing bracket of Ontology(...)")
    axioms.finish()


def _state(axiom: Node, ontology: Node, axioms: Axioms, tokens: Tokens) -> None:
    if len(ontology) > 1:  # its IRI and version, which stand before the first axiom
        iri, *version = map(str, ontology[1:])
        axioms.declare_ontology(iri, "".join(version))
        del ontology[1:]
    try:
        axioms.state(axiom)
    except (ValueError, TypeError, IndexError) as error:
        raise tokens.error(f"{axiom[0]} has the wrong parts") from error
