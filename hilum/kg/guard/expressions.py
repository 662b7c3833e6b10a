"""Check an expression's names and types, and note where the embedded store would answer otherwise than Neo4j."""

import datetime
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from lark import Token, Tree

from hilum.errors import QueryError, did_you_mean
from hilum.kg.guard.parsing import Node, name_of
from hilum.kg.guard.values import Catalogue, Type, Value, calculated, check_comparable, constant, either, list_of
from hilum.kg.schema import NODES

Scope = dict[str, Value]


class _Function(NamedTuple):
    takes: tuple[Type, ...]
    gives: Type | None  # None: the type of its argument


_TEXT, _NUMBER, _ANY = Type.TEXT, Type.NUMBER, Type.UNKNOWN
_AGGREGATES = {
    "count": _Function((_ANY,), _NUMBER),
    "collect": _Function((_ANY,), Type.LIST),
    **dict.fromkeys(["sum", "avg"], _Function((_NUMBER,), _NUMBER)),
    **dict.fromkeys(["min", "max"], _Function((_ANY,), None)),
}
_FUNCTIONS = _AGGREGATES | {
    **dict.fromkeys(["tolower", "toupper", "trim"], _Function((_TEXT,), _TEXT)),
    **dict.fromkeys(["abs", "floor", "ceil"], _Function((_NUMBER,), _NUMBER)),
    "size": _Function((_ANY,), _NUMBER),
    "date": _Function((_TEXT,), Type.DATE),
}
_ONLY_IN_NEO4J = {
    **dict.fromkeys(["substring", "left", "right", "replace", "tostring", "type", "ltrim", "rtrim"], _TEXT),
    **dict.fromkeys(["tointeger", "tofloat", "round", "length", "sqrt", "stdev", "percentilecont"], _NUMBER),
    **dict.fromkeys(["labels", "split", "keys", "range", "tail"], Type.LIST),
    **dict.fromkeys(["head", "last", "reverse"], _ANY),
}
_MIXED_NUMBERS = "it mixes whole numbers and fractions otherwise. Write the whole ones as in 1.0"
_PLAIN_COMPARISON = {
    *("compare", "comparator", "member", "substring", "regex", "arithmetic", "add"),
    *("property", "variable", "name", "number", "string", "parameter", "list"),
}
_ESCAPES = {"\\": "\\", "'": "'", '"': '"'}
# Look-around, back-references, possessive repeats and class operations: Java has them, and RE2 has not.
_JAVA_ONLY = re.compile(r"\(\?(?![ism]+\)|:)|\\[^dDwWsSb\W]|[*+?}]\+|&&|\[[^\]]*\[")


class Expressions:
    """One method for each kind of expression in cypher.lark."""

    def __init__(
        self, catalogue: Catalogue, parameters: Mapping[str, object], match: Callable[[list[Any], Scope], Scope]
    ) -> None:
        self.catalogue, self._parameters, self._match = catalogue, parameters, match
        self.differences: list[str] = []
        self.used_parameters: set[str] = set()
        self.grouped = False  # whether the projection being checked has a grouping key

    def value(self, node: Node, scope: Scope) -> Value:
        found: Value = getattr(self, f"_{node.data}")(scope, *node.children)
        return found

    def typed(self, node: Node, scope: Scope, *types: Type) -> Value:
        found = self.value(node, scope)
        if _ANY not in (found.type, *types) and found.type not in types:
            subject = found.name or "a value"
            raise QueryError(f"In line {node.meta.line}, {subject} is {found.type} where {types[0]} is needed.")
        return found

    def check_correlation(self, where: Node | None, outer: Scope) -> None:
        """The embedded store joins a subquery on the outer values that it reads, and so loses rows where one is null.

        That is right only for a plain comparison, which null fails anyway.
        """
        conditions: list[Any] = list(where.children) if where else []
        while conditions:
            condition = conditions.pop()
            if condition.data in ("both", "parenthesised"):
                conditions += condition.children
            elif not {part.data for part in condition.iter_subtrees()} <= _PLAIN_COMPARISON:
                for part in condition.iter_subtrees():
                    variable = part.children[0] if part.data == "property" else part
                    is_outer = variable.data == "variable" and name_of(variable.children[0]) in outer
                    if is_outer and self.value(part, outer).nullable:
                        self.differences.append(
                            f"inside EXISTS or OPTIONAL MATCH it loses rows where '{name_of(variable.children[0])}' "
                            "has a null. Test for that outside, and only compare the value inside"
                        )

    def _number(self, scope: Scope, token: Token) -> Value:
        if re.match(r"0\d", token):
            raise QueryError(f"{token} starts with a zero. Drop it, or put quotation marks around an id.")
        return constant(float(token) if "." in token else int(token))

    def _boolean(self, scope: Scope, token: Token) -> Value:
        return Value(Type.BOOLEAN)

    def _null(self, scope: Scope) -> Value:
        return constant(None)

    def _string(self, scope: Scope, token: Token) -> Value:
        if set(re.findall(r"\\(.)", token)) - set(_ESCAPES):
            self.differences.append("it reads backslashes otherwise. Double them, or pass the text as a parameter")
        return constant(re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[0]), token[1:-1]))

    def _parameter(self, scope: Scope, token: Token) -> Value:
        name = token[1:]
        if name not in self._parameters:
            hint = did_you_mean(name, self._parameters)
            raise QueryError(f"The parameter ${name} has no value.{hint} Give one, as with --param {name}=VALUE.")
        self.used_parameters.add(name)
        return constant(self._parameters[name])

    def _variable(self, scope: Scope, name: Node) -> Value:
        if name_of(name) not in scope:
            hint = did_you_mean(name_of(name), scope) or " Text needs quotation marks, and WITH drops what it omits."
            raise QueryError(f"The variable '{name_of(name)}' is not defined.{hint}")
        return scope[name_of(name)]

    def _parenthesised(self, scope: Scope, inner: Node) -> Value:
        return self.value(inner, scope)

    def _list(self, scope: Scope, *items: Node) -> Value:
        return list_of([self.value(item, scope) for item in items])

    def _property(self, scope: Scope, owner: Node, name: Node) -> Value:
        found = self.typed(owner, scope, Type.NODE, Type.EDGE, Type.DATE)
        if found.labels:
            return self.catalogue.property_of(found, name_of(name))
        self.differences.append("it has no parts of dates, such as .year. Compare with date('2024-01-01')")
        return Value(_ANY, nullable=True)

    def _logic(self, scope: Scope, *operands: Node) -> Value:
        values = [self.typed(one, scope, Type.BOOLEAN) for one in operands]
        return Value(Type.BOOLEAN, any(value.nullable for value in values))

    _both = _logic

    def _null_test(self, scope: Scope, operand: Node) -> Value:
        self.value(operand, scope)
        return Value(Type.BOOLEAN)

    def _compare(self, scope: Scope, left: Node, comparator: Node, right: Node) -> Value:
        one, other = self.value(left, scope), self.value(right, scope)
        if "null" in (left.data, right.data):
            raise QueryError("A comparison with null is never true. Write IS NULL or IS NOT NULL.")
        equality = comparator.children[0] in ("=", "<>")
        check_comparable(one, other, equality=equality)
        if Type.LIST in (one.type, other.type) or (one.labels and not equality):
            self.differences.append("it compares lists and nodes otherwise. Compare ids, or a list's size()")
        return Value(Type.BOOLEAN, one.nullable or other.nullable)

    def _member(self, scope: Scope, left: Node, right: Node) -> Value:
        one, many = self.value(left, scope), self.typed(right, scope, Type.LIST)
        if many.item:
            check_comparable(one, many.item, equality=True)
        if many.nullable or (many.item.nullable if many.item else one.nullable):
            self.differences.append("IN treats null otherwise. Give a list that is not empty and holds no null")
        return Value(Type.BOOLEAN, one.nullable)

    def _substring(self, scope: Scope, left: Node, right: Node) -> Value:
        whole, part = self.typed(left, scope, _TEXT), self.typed(right, scope, _TEXT)
        if "" in part.texts:
            self.differences.append("it finds no empty text within text. Leave the condition out")
        return Value(Type.BOOLEAN, whole.nullable or part.nullable)

    def _regex(self, scope: Scope, left: Node, right: Node) -> Value:
        patterns = self.typed(right, scope, _TEXT).texts
        for pattern in patterns:
            if _JAVA_ONLY.search(pattern.replace("\\\\", "")) or "\\\\" in pattern:
                self.differences.append("its regular expressions have no look-around or back-references. Use AND NOT")
                continue
            try:
                re.compile(pattern)
            except (re.error, OverflowError, RecursionError) as error:
                raise QueryError(f"The regular expression in line {right.meta.line} is not valid. Mend it.") from error
        if not patterns:
            self.differences.append("a regular expression must be a literal or a parameter")
        return Value(Type.BOOLEAN, self.typed(left, scope, _TEXT).nullable)

    def _add(self, scope: Scope, left: Node, right: Node) -> Value:
        one, other = self.value(left, scope), self.value(right, scope)
        nullable = one.nullable or other.nullable
        if one.type is not other.type or one.type not in (_NUMBER, _TEXT) or (one.type is _TEXT and nullable):
            self.differences.append("+ only adds two numbers, or joins two texts that cannot be null. Use coalesce()")
        if one.type is other.type is _NUMBER:
            return calculated([one, other])
        return Value(one.type if one.type is other.type else _ANY, nullable)

    def _arithmetic(self, scope: Scope, *operands: Node) -> Value:
        return calculated([self.typed(one, scope, _NUMBER) for one in operands])

    def _division(self, scope: Scope, *operands: Node) -> Value:
        quotient = self._arithmetic(scope, *operands)
        if len(quotient.numbers) > 1:
            self.differences.append(_MIXED_NUMBERS)
        return quotient

    def _one_of(self, values: list[Value]) -> Value:
        """The embedded store gives them all the type of the first, so after a 1, a 0.5 would be 0."""
        value = either(values)
        if len(value.numbers) > 1 and next(own.numbers for own in values if own.numbers) != {float}:
            self.differences.append(_MIXED_NUMBERS)
        return replace(value, texts=())

    def _case(self, scope: Scope, subject: Node | None, *branches: Any) -> Value:
        *whens, otherwise = branches
        tested = self.value(subject, scope) if subject else None
        results = []
        for condition, result in (when.children for when in whens):
            if tested:
                check_comparable(tested, option := self.value(condition, scope), equality=True)
                if option.nullable:
                    self.differences.append("CASE takes null to equal null. Write CASE WHEN … IS NULL")
            else:
                self.typed(condition, scope, Type.BOOLEAN)
            results.append(self.value(result, scope))
        return self._one_of([*results, self.value(otherwise, scope) if otherwise else constant(None)])

    def _call(self, scope: Scope, written: Node, distinct: Token | None, *given: Any) -> Value:
        name = name_of(written).lower()
        if name == "coalesce" and given and isinstance(given[0], Tree):
            return self._coalesce(scope, list(given))
        if name not in _FUNCTIONS and name not in _ONLY_IN_NEO4J:
            hint = did_you_mean(name, [*_FUNCTIONS, *_ONLY_IN_NEO4J, "coalesce"])
            raise QueryError(f"hilum runs no function '{name_of(written)}'.{hint} docs/cypher.md lists them.")
        if name == "count" and given == ("*",):
            return constant(0)
        if not given or not isinstance(given[0], Tree) or (name in _FUNCTIONS and len(given) > 1):
            raise QueryError(f"{name_of(written)}() is given the wrong number of values.")
        if name in _ONLY_IN_NEO4J:
            self._list_each(scope, given)
            self.differences.append(f"{name_of(written)}() is missing there, or counts or answers otherwise")
            return Value(_ONLY_IN_NEO4J[name], nullable=True)
        argument = self.typed(given[0], scope, *_FUNCTIONS[name].takes)
        if name == "date":
            self._check_dates(argument)
        may_be_empty = argument.nullable or not self.grouped
        if name in ("sum", "collect") and may_be_empty:
            self.differences.append(_null_when_empty(name))
        if name == "collect":
            return Value(Type.LIST, item=replace(argument, nullable=False))
        nullable = name != "count" and (may_be_empty if name in _AGGREGATES else argument.nullable)
        numbers = {"count": constant(0), "size": constant(0), "avg": constant(0.0)}.get(name, argument).numbers
        if name in ("floor", "ceil") and numbers != {float}:
            self.differences.append(_MIXED_NUMBERS)
        return Value(_FUNCTIONS[name].gives or argument.type, nullable, numbers=numbers)

    def _list_each(self, scope: Scope, nodes: tuple[Node | None, ...]) -> list[Value]:
        return [self.value(node, scope) for node in nodes if node]

    def _coalesce(self, scope: Scope, given: list[Node]) -> Value:
        before = len(self.differences)
        values = self._list_each(scope, tuple(given))
        first, last = given[0], given[-1]
        defaults_to_zero = last.data == "number" and float(str(last.children[0])) == 0
        if len(given) == 2 and first.data == "call" and defaults_to_zero:
            self.differences[before:] = [own for own in self.differences[before:] if own != _null_when_empty("sum")]
        return replace(self._one_of(values), nullable=all(value.nullable for value in values))

    @staticmethod
    def _check_dates(argument: Value) -> None:
        try:
            valid = [datetime.date.fromisoformat(text).isoformat() == text for text in argument.texts]
        except ValueError:
            valid = []
        if not valid or not all(valid):
            raise QueryError("date() takes a day written as in date('2024-01-31').")

    def _subquery(self, scope: Scope, opening: Token, *body: Any) -> Value:
        inner = dict(scope)
        for clause in [[None, *body]] if body[0].data == "paths" else [match.children for match in body]:
            inner = self._match(clause, inner)
            self.check_correlation(clause[-1], scope)
        if opening.lower().startswith("exists"):
            if len(body) > 1 or body[0].children[0]:
                self.differences.append("EXISTS takes one plain MATCH, as in EXISTS { MATCH (f)-->(g) WHERE … }")
            return Value(Type.BOOLEAN)
        self.differences.append("COUNT {} drops the rows that count zero. Use OPTIONAL MATCH with count()")
        return constant(0)

    def _pattern_test(self, scope: Scope, *parts: Any) -> Value:
        if new := self._match([None, Tree("paths", [Tree("path", [None, *parts])]), None], scope).keys() - scope.keys():
            raise QueryError(f"The variable '{min(new)}' is not defined. Wrap the pattern in EXISTS {{ MATCH … }}.")
        return Value(Type.BOOLEAN)

    def _label_test(self, scope: Scope, variable: Node, label: Node) -> Value:
        self.typed(variable, scope, Type.NODE)
        if name_of(label) not in NODES:
            raise QueryError(f"There is no node label '{name_of(label)}'.{did_you_mean(name_of(label), NODES)}")
        self.differences.append("it cannot test a label in WHERE. Put the label in the pattern")
        return Value(Type.BOOLEAN)

    def _index(self, scope: Scope, *operands: Node) -> Value:
        self.typed(operands[0], scope, Type.LIST)
        self._list_each(scope, operands[1:])
        self.differences.append("its lists count from 1, not 0. Use UNWIND, or min() and max()")
        return Value(_ANY, nullable=True)

    def _comprehension(self, scope: Scope, name: Node, source: Node, where: Any, result: Node | None) -> Value:
        inner = scope | {name_of(name): self.typed(source, scope, Type.LIST).item or Value(_ANY)}
        self._list_each(inner, (where and where.children[0], result))
        self.differences.append("it has no list comprehensions, any() or all(). Use UNWIND or EXISTS")
        return Value(Type.LIST)

    def _quantifier(self, scope: Scope, which: Token, name: Node, source: Node, where: Node) -> Value:
        self._comprehension(scope, name, source, where, None)
        return Value(Type.BOOLEAN, nullable=True)


def _null_when_empty(function: str) -> str:
    remedy = "Write coalesce(sum(…), 0)" if function == "sum" else "Group by a key, and collect what cannot be null"
    return f"{function}() of nothing is null there. {remedy}"


def aggregates(node: Node) -> bool:
    return any(name_of(call.children[0]).lower() in _AGGREGATES for call in node.find_data("call"))  # type: ignore[arg-type]
