"""OWL's Manchester syntax to axioms."""

import re
from collections.abc import Callable
from typing import Any

from ontoembed.io.input_file import InputFile
from ontoembed.ontology.draft import Draft
from ontoembed.readers.owl.axioms import Axioms
from ontoembed.readers.owl.tokens import Tokens
from ontoembed.readers.owl.vocabulary import MAX_DEPTH, XSD, Node, default_base
from ontoembed.readers.truncation import CutCheck

_ENTITIES = ("Class:", "ObjectProperty:", "DataProperty:", "AnnotationProperty:", "Individual:", "Datatype:")
_LISTS = ("EquivalentClasses:", "DisjointClasses:", "EquivalentProperties:", "DisjointProperties:")
_PASSED_OVER = ("SameIndividual:", "DifferentIndividuals:", "Rule:")
_FRAMES = {*_ENTITIES, *_LISTS, *_PASSED_OVER, "Prefix:", "Ontology:", "Import:", ""}
_OF_CLASSES = {"SubClassOf:": "SubClassOf", "EquivalentTo:": "EquivalentClasses", "DisjointWith:": "DisjointClasses"}
_OF_PROPERTIES = {
    "SubPropertyOf:": "SubObjectPropertyOf",
    "EquivalentTo:": "EquivalentObjectProperties",
    "DisjointWith:": "DisjointObjectProperties",
    "InverseOf:": "InverseObjectProperties",
    "Domain:": "ObjectPropertyDomain",
    "Range:": "ObjectPropertyRange",
}
_RESTRICTIONS = {"some": "ObjectSomeValuesFrom", "only": "ObjectAllValuesFrom", "onlysome": "ObjectAllValuesFrom"}
_CARDINALITIES = {"min": "ObjectMinCardinality", "max": "ObjectMaxCardinality", "exactly": "ObjectExactCardinality"}
_AFTER_EXPRESSION = {"", ",", ")", "and", "or", "that"}
_BARE_LITERAL = re.compile(r"[+-]?\.?\d[\d.eE+-]*[fF]?|true|false")


def read(source: InputFile, draft: Draft, _settings: object) -> None:
    """Read a file in the Manchester syntax."""
    axioms, tokens, cut_check = Axioms(draft), Tokens(source), CutCheck(source, draft)
    tokens.prefixes[""] = default_base(source.name) + "#"
    parser = _Parser(tokens, axioms)
    parser.read()
    axioms.finish()
    if not tokens.ends_in_line_break:
        cut_check.check_open_end(parser.last_name, is_closed=not parser.last_token[-1:].isalnum())


class _Parser:
    def __init__(self, tokens: Tokens, axioms: Axioms) -> None:
        self._tokens, self._axioms, self._stream = tokens, axioms, iter(tokens)
        self._next, self._depth = next(self._stream, ""), 0
        self.last_name = self.last_token = ""

    def read(self) -> None:
        while self._next:
            keyword = self._take()
            if keyword == "Prefix:":
                prefix = self._take().removesuffix(":")
                self._tokens.prefixes[prefix] = self._name()
            elif keyword == "Ontology:":
                iri = "" if self._at_keyword() else self._name()
                version = "" if self._at_keyword() else self._name()
                self._axioms.declare_ontology(iri, version)
            elif keyword == "Import:":
                self._axioms.state(["Import", self._name()])
            elif keyword == "Annotations:":
                for notes, annotation in self._list(self._annotation):
                    self._axioms.state(["Annotation", *notes, *annotation])
            elif keyword in _ENTITIES:
                self._read_frame(keyword[:-1].replace("Individual", "NamedIndividual"))
            elif keyword in _LISTS:
                self._axioms.state([keyword[:-1], *(item for _, item in self._list(self._expression))])
            elif keyword in _PASSED_OVER:
                self._axioms.state([keyword[:-1], ""])
                while self._next not in _FRAMES:
                    self._take()
            else:
                raise self._tokens.error(f"a keyword such as Class: is expected, not '{keyword[:60]}'")

    def _read_frame(self, kind: str) -> None:
        self._notes()
        subject = self._expression()
        if isinstance(subject, str):
            self._axioms.declare(kind, subject)
        while self._next not in _FRAMES:
            for axiom in self._section(self._take(), kind, subject):
                self._axioms.state(axiom)

    def _section(self, keyword: str, kind: str, subject: Any) -> list[Node]:
        binary = _OF_CLASSES if kind in ("Class", "Datatype") else _OF_PROPERTIES
        if keyword in ("Annotations:", "Facts:"):
            stated = [(notes, *pair) for notes, pair in self._list(self._annotation) if isinstance(subject, str)]
            return [["AnnotationAssertion", *notes, iri, subject, value] for notes, iri, value in stated]
        if keyword == "Characteristics:":
            return [[f"{name}ObjectProperty", subject] for _, name in self._list(self._take)]
        if keyword in ("SubPropertyChain:", "HasKey:"):
            self._notes()
            chain: Node = ["ObjectPropertyChain"]
            while not self._at_keyword():
                if not self._skip("o", ","):
                    chain.append(self._primary())
            return [["HasKey", subject] if keyword == "HasKey:" else ["SubObjectPropertyOf", chain, subject]]
        if keyword not in (*binary, "Types:", "SuperClassOf:", "DisjointUnionOf:", "SameAs:", "DifferentFrom:"):
            raise self._tokens.error(f"a keyword such as SubClassOf: is expected, not '{keyword[:60]}'")
        items = [item for _, item in self._list(self._expression)]
        if keyword in binary:
            return [[binary[keyword], subject, item] for item in items]
        if keyword in ("Types:", "SuperClassOf:"):
            return [["ClassAssertion" if keyword == "Types:" else "SubClassOf", item, subject] for item in items]
        return [[keyword[:-1].removesuffix("Of"), subject, *items]]

    def _list(self, item: Callable[[], Any]) -> list[tuple[list[Node], Any]]:
        """Items between commas, each with its own annotations."""
        items = [(self._notes(), item())]
        while self._skip(","):
            items.append((self._notes(), item()))
        return items

    def _notes(self) -> list[Node]:
        if not self._skip("Annotations:"):
            return []
        return [["Annotation", *pair] for _, pair in self._read_nested(lambda: self._list(self._annotation))]

    def _annotation(self) -> tuple[str, Any]:
        denied = self._skip("not")
        iri, value = self._name(), self._value()
        return f"not {iri}" if denied else iri, value

    def _value(self) -> Any:
        if self._next.startswith('"'):
            return self._tokens.literal(self._take())
        return (self._take(), "") if _BARE_LITERAL.fullmatch(self._next) else self._name()

    def _expression(self) -> Any:
        options = [[self._primary()]]
        while self._next in ("or", "and", "that"):
            if self._take() == "or":
                options.append([])
            options[-1].append(self._primary())
        parts = [option[0] if len(option) == 1 else ["ObjectIntersectionOf", *option] for option in options]
        return parts[0] if len(parts) == 1 else ["ObjectUnionOf", *parts]

    def _primary(self) -> Any:
        if self._skip("not"):
            return ["ObjectComplementOf", self._read_nested(self._primary)]
        if self._skip("("):
            inner = self._close(self._read_nested(self._expression), ")")
        elif self._skip("{"):
            return self._close(["ObjectOneOf", *(value for _, value in self._list(self._value))], "}")
        elif self._skip("inverse"):
            inner = ["ObjectInverseOf", self._close(self._name(), ")") if self._skip("(") else self._name()]
        else:
            inner = self._name()
        if self._next.startswith("["):
            return ["DatatypeRestriction", inner, (self._take(), "")]
        if self._next in _RESTRICTIONS:
            return [_RESTRICTIONS[self._take()], inner, self._read_nested(self._primary)]
        if self._next in _CARDINALITIES:
            node = [_CARDINALITIES[self._take()], self._take(), inner]
            return (
                node
                if self._next in _AFTER_EXPRESSION or self._at_keyword()
                else [*node, self._read_nested(self._primary)]
            )
        if self._skip("value"):
            return ["ObjectHasValue", inner, self._value()]
        return ["ObjectHasSelf", inner] if self._skip("Self") else inner

    def _name(self) -> str:
        token = self._take()
        if (token.endswith(":") and token[:-1] not in self._tokens.prefixes) or token[0] in '(){}[],">=':
            raise self._tokens.error(f"a name is expected, not '{token[:60]}'")
        if token in ("integer", "decimal", "float", "string"):
            return XSD + token
        if token[0] == "'":
            return self._tokens.prefixes[""] + token.strip("'")
        self.last_name = self._tokens.iri(token if ":" in token or token[0] == "<" else f":{token}")
        return self.last_name

    def _read_nested(self, read: Callable[[], Any]) -> Any:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self._tokens.error(f"expressions nest over the limit of {MAX_DEPTH} levels")
        inner = read()
        self._depth -= 1
        return inner

    def _close(self, inner: Any, bracket: str) -> Any:
        if not self._skip(bracket):
            raise self._tokens.error(f"'{bracket}' is expected")
        return inner

    def _at_keyword(self) -> bool:
        return not self._next or self._next.endswith(":")

    def _skip(self, *tokens: str) -> bool:
        return self._next in tokens and bool(self._take())

    def _take(self) -> str:
        if not (token := self._next):
            raise self._tokens.error("the file ends in the middle of a statement")
        self.last_token, self._next = token, next(self._stream, "")
        return token
