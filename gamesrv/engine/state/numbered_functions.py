"""Reads a lambda or a local function as the snapshots of database formats 0002 and 0003 gave it.

They hold its qualified name, and its number among the functions of that name in the order of
compiling. Both depend on the Python that wrote them: from 3.12 on, a comprehension is inlined and
so is no part of a name (PEP 709). A snapshot does not say which Python that was, so it is read in
each of the `READINGS` until all its functions fit what is stored with them.
"""

import ast
import sys
from collections.abc import Iterable, Iterator
from types import CodeType

import attrs

from gamesrv.engine.state.local_functions import FunctionNode, Functions, name_of_function

_THIS_PYTHON_INLINES = sys.version_info >= (3, 12)
_COMPREHENSIONS = {
    ast.ListComp: "<listcomp>",
    ast.SetComp: "<setcomp>",
    ast.DictComp: "<dictcomp>",
    ast.GeneratorExp: "<genexpr>",
}
_SORTERS = ("sorted", "sort", "min", "max")

#: Functions, each with its qualified name.
_Named = Iterator[tuple[str, FunctionNode]]


class DoesNotFit(Exception):
    """A stored function is not the one that a reading takes it for."""


@attrs.frozen
class Reading:
    """One guess at how the Python that wrote a snapshot named and numbered its functions."""

    #: Whether the writer is taken for a Python that inlines comprehensions.
    inlines: bool
    #: A sorting key is used and dropped, so a reading that finds one in a state is unlikely.
    admits_sorting_keys: bool = False

    def code(
        self, functions: Functions, name: str, number: int, defaults: int, cells: int
    ) -> CodeType:
        """The code of a function that was stored with so many default values and closure cells."""
        alike = self._nodes_named(functions, name)
        node = alike[number] if number < len(alike) else None
        if node is None or node not in functions.codes:
            raise DoesNotFit(f"the game has no {name} with the number {number}")
        code = functions.codes[node]
        if (len(node.args.defaults), len(code.co_freevars)) != (defaults, cells):
            raise DoesNotFit(f"{name} does not fit the values that were stored with it")
        if not self.admits_sorting_keys and node in _sorting_keys(functions.tree):
            raise DoesNotFit(f"{name} is only a sorting key")
        return code

    def _nodes_named(self, functions: Functions, name: str) -> list[FunctionNode | None]:
        """The functions with this qualified name, in the order in which the writer counted them."""
        if self.inlines == _THIS_PYTHON_INLINES:
            nodes = {code: node for node, code in functions.codes.items()}
            compiled = _constants_within(functions.module_code)
            return [nodes.get(code) for code in compiled if code.co_qualname == name]
        named = _as_compiled(functions.tree, "", self.inlines)
        # Python 3.11 also counted the functions that can never be reached, which have no code.
        counts_unreachable = not self.inlines
        return [
            node
            for its_name, node in named
            if its_name == name and (counts_unreachable or node in functions.codes)
        ]


#: The readings to try, with the likeliest first.
READINGS = (
    Reading(_THIS_PYTHON_INLINES),
    Reading(not _THIS_PYTHON_INLINES),
    Reading(_THIS_PYTHON_INLINES, admits_sorting_keys=True),
    Reading(not _THIS_PYTHON_INLINES, admits_sorting_keys=True),
)


def _constants_within(code: CodeType) -> Iterator[CodeType]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield inner
            yield from _constants_within(inner)


def _sorting_keys(tree: ast.Module) -> Iterator[ast.AST]:
    """The expressions that a module passes as `key=` to `sorted` and its like."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name(called) | ast.Attribute(attr=called)) if called in _SORTERS:
                yield from (keyword.value for keyword in node.keywords if keyword.arg == "key")


def _as_compiled(node: ast.AST, prefix: str, inlines: bool) -> _Named:
    """The functions in a node, as a Python that does or does not inline would compile them."""

    def each(parts: Iterable[ast.AST | None], prefix: str = prefix) -> _Named:
        for part in filter(None, parts):
            yield from _as_compiled(part, prefix, inlines)

    match node:
        case ast.Lambda() | ast.FunctionDef() | ast.AsyncFunctionDef():
            name = prefix + name_of_function(node)
            yield from each(getattr(node, "decorator_list", ()))
            yield from each([*node.args.defaults, *node.args.kw_defaults])
            yield name, node
            body = [node.body] if isinstance(node, ast.Lambda) else node.body
            yield from each(body, f"{name}.<locals>.")
        case ast.ClassDef():
            yield from each(node.decorator_list)
            yield from each(node.body, f"{prefix}{node.name}.")
            yield from each([*node.bases, *node.keywords])
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            # The first iterable is outside the comprehension's scope.
            first, *later = node.generators
            element = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
            inside = [*first.ifs, *later, *element]
            if inlines and not isinstance(node, ast.GeneratorExp):
                yield from each([first.iter, *inside])
            else:
                yield from each(inside, f"{prefix}{_COMPREHENSIONS[type(node)]}.")
                yield from each([first.iter])
        case ast.Assign():
            yield from each([node.value, *node.targets])
        case ast.Dict():
            for pair in zip(node.keys, node.values, strict=True):
                yield from each(pair)
        case ast.Try():
            yield from each([*node.body, *node.orelse, *node.handlers, *node.finalbody])
        case _:
            yield from each(ast.iter_child_nodes(node))
