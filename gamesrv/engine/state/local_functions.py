"""Finds a lambda, or a function inside another, by its place in its module's source.

Such a function cannot be imported by name. What the compiler calls it, and the order in which it
is compiled, differ between versions of Python. Its place in the source does not.
"""

import ast
import dis
import inspect
from collections import Counter
from collections.abc import Iterator
from importlib.machinery import SourceFileLoader
from types import CodeType, ModuleType
from typing import NamedTuple

FunctionNode = ast.Lambda | ast.FunctionDef | ast.AsyncFunctionDef


class Place(NamedTuple):
    """Where a function stands in its module. This is a stored format.

    A place has no line number, so that it outlasts an edit elsewhere in the file.
    """

    #: The names of the classes and functions around it, and then its own: "Go.start.<lambda>".
    path: str
    #: How many functions with that path come before it in the source.
    number: int


class Functions:
    """Every function in one module's source."""

    def __init__(self, source: str, filename: str) -> None:
        self.tree = ast.parse(source, filename)
        self.module_code = compile(self.tree, filename, "exec", dont_inherit=True)
        #: Each function's code. The compiler makes none for a function that cannot be reached.
        self.codes = _codes_by_node(self.tree, self.module_code)
        self._by_place = {
            place: self.codes[node] for place, node in _places(self.tree) if node in self.codes
        }
        self._places = {code: place for place, code in self._by_place.items()}

    def place_of(self, code: CodeType) -> Place:
        if code not in self._places:
            raise ValueError(f"{code.co_qualname} is not in the source of its module")
        return self._places[code]

    def code_at(self, place: Place) -> CodeType:
        if place not in self._by_place:
            raise ValueError(f"the game no longer has {place.path}")
        return self._by_place[place]


def functions_of(module: ModuleType) -> Functions:
    """The functions in a module's source.

    The answer is kept on the module, since a cache would keep old versions loaded.
    """
    if "__gamesrv_functions__" not in vars(module):
        filename = getattr(module.__loader__, "origin", None) or inspect.getfile(module)
        vars(module)["__gamesrv_functions__"] = Functions(_source_of(module), filename)
    functions: Functions = vars(module)["__gamesrv_functions__"]
    return functions


def _source_of(module: ModuleType) -> str:
    # The loader comes first, because the file of a stored version may have changed since.
    if module.__spec__ and isinstance(module.__loader__, SourceFileLoader):
        return module.__loader__.get_source(module.__spec__.name) or ""
    return inspect.getsource(module)


def _places(tree: ast.Module) -> Iterator[tuple[Place, FunctionNode]]:
    seen: Counter[str] = Counter()
    in_order = sorted(_paths(tree, ""), key=lambda pair: (pair[1].lineno, pair[1].col_offset))
    for path, node in in_order:
        yield Place(path, seen[path]), node
        seen[path] += 1


def _paths(parent: ast.AST, prefix: str) -> Iterator[tuple[str, FunctionNode]]:
    """Each function within a node, after its path as `Place` has it."""
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, FunctionNode):
            path = prefix + name_of_function(node)
            yield path, node
            yield from _paths(node, f"{path}.")
        elif isinstance(node, ast.ClassDef):
            yield from _paths(node, f"{prefix}{node.name}.")
        else:
            yield from _paths(node, prefix)


def name_of_function(node: FunctionNode) -> str:
    return "<lambda>" if isinstance(node, ast.Lambda) else node.name


def _codes_by_node(tree: ast.Module, module_code: CodeType) -> dict[FunctionNode, CodeType]:
    """Which code object the compiler made of each function in the tree.

    A code object knows its line, but a line may hold several lambdas. So the tree is compiled once
    more with a label as each function's first parameter, and the two results are read side by side.
    """
    nodes = (node for node in ast.walk(tree) if isinstance(node, FunctionNode))
    by_label = {f"#{number}": node for number, node in enumerate(nodes)}
    for label, node in by_label.items():
        node.args.posonlyargs.insert(0, ast.copy_location(ast.arg(label), node))
    labelled_module = compile(tree, module_code.co_filename, "exec", dont_inherit=True)
    for node in by_label.values():
        del node.args.posonlyargs[0]

    codes = {}
    for code, labelled in zip(_made_by(module_code), _made_by(labelled_module), strict=True):
        if labelled.co_varnames and labelled.co_varnames[0] in by_label:
            codes[by_label[labelled.co_varnames[0]]] = code
    return codes


def _made_by(code: CodeType) -> Iterator[CodeType]:
    """The code objects that this one's instructions load, and those that they load in turn."""
    if not any(isinstance(constant, CodeType) for constant in code.co_consts):
        return
    for instruction in dis.get_instructions(code):
        if isinstance(instruction.argval, CodeType):
            yield instruction.argval
            yield from _made_by(instruction.argval)
