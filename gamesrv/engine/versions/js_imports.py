"""Finds the JavaScript modules that a drawing imports. No others are stored or served."""

import functools
import re
from collections.abc import Callable, Collection, Iterator
from urllib.parse import unquote

_COMMENT = re.compile(rb"//[^\r\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_STRING = re.compile(rb""""(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'""", re.DOTALL)
#: From the start of a template, or the end of a substitution, to the next of either.
_TEMPLATE_PART = re.compile(rb"[`}](?:\\.|\$(?!\{)|[^`\\$])*+(?:`|\$\{)", re.DOTALL)
_REGEX = re.compile(rb"/(?:\\.|\[(?:\\.|[^\]\\\n])*+\]|[^/\\\[\n])++/")
_WORD_OR_SIGN = re.compile(rb"[\w$]+|\+\+|--|\S")
_SPACE = re.compile(rb"\s*")
#: After these, a slash begins a regular expression. After anything else, it divides.
_BEFORE_REGEX = frozenset(
    b"( [ { } , ; : ? = ! & | + - * % < > ~ ^ await case else in of return typeof yield".split()
)
#: The tokens that come just before the address of a module.
_BEFORE_ADDRESS = ([b"from"], [b"import"], [b"import", b"("], [b"new", b"URL", b"("])
_RELATIVE_ADDRESS = re.compile(rb"""["'`]\./""")
_REMEMBERED_MODULES = 64


def with_imports(
    first: str, names: Collection[str], read: Callable[[str], bytes]
) -> dict[str, bytes]:
    """The module `first`, and then those among `names` that it imports, directly or not."""
    modules = {first: read(first)}
    others = set(names) - {first}
    waiting = [first]
    while waiting and others:
        source = modules[waiting.pop()]
        if not _may_name(source, others):
            continue
        for address in _addresses(source):
            for name in _meant_by(address, others):
                others.remove(name)
                modules[name] = read(name)
                waiting.append(name)
    return modules


def _may_name(source: bytes, names: Collection[str]) -> bool:
    """Whether a module might import one of these names.

    This quick look spares a large library the second that it takes to split a megabyte into tokens.
    """
    return bool(_RELATIVE_ADDRESS.search(source)) or any(name.encode() in source for name in names)


def _meant_by(address: str, names: Collection[str]) -> list[str]:
    """The names that an address may mean.

    An address such as "./level", which the drawing completes, means all the names that begin so.
    """
    path = re.split("[?#]", address)[0]
    wanted = unquote(path).removeprefix("./")
    if wanted.endswith(".js"):
        return [wanted] if wanted in names else []
    if not address.startswith("./") or not wanted.strip("."):
        return []
    return sorted(name for name in names if name.startswith(wanted))


# An old version is read anew for each request, and anyone may ask for its drawing.
@functools.lru_cache(_REMEMBERED_MODULES)
def _addresses(source: bytes) -> tuple[str, ...]:
    """The addresses that a module imports. Of a computed one, this gives the fixed beginning."""
    addresses = []
    #: The last three tokens.
    before: list[bytes] = []
    for token in _tokens(source):
        is_text = token.startswith((b'"', b"'", b"`"))
        if is_text and any(before[-len(lead) :] == lead for lead in _BEFORE_ADDRESS):
            # This drops the quotes, or a template's opening quote and the start of a substitution.
            text = token[1:-2] if token.endswith(b"${") else token[1:-1]
            addresses.append(text.decode(errors="replace"))
        before = [*before[-2:], token]
    return tuple(addresses)


def _tokens(source: bytes) -> Iterator[bytes]:
    """A module's words, signs and literals, without its comments."""
    #: For each brace that is open, whether it began a substitution in a template.
    braces: list[bool] = []
    last = b";"
    at = _skip_space(source, 0)
    while at < len(source):
        if comment := _COMMENT.match(source, at):
            at = _skip_space(source, comment.end())
            continue
        sign = source[at : at + 1]
        # This is the kind of literal that could begin here.
        pattern = _STRING
        if sign == b"{":
            braces.append(False)
        elif sign == b"}" and braces:
            ends_substitution = braces.pop()
            if ends_substitution:
                pattern = _TEMPLATE_PART
        elif sign == b"`":
            pattern = _TEMPLATE_PART
        elif sign == b"/" and (last in _BEFORE_REGEX or last.endswith(b"${")):
            pattern = _REGEX
        # Whatever is not the kind of literal that could begin here is a word or a sign.
        found = pattern.match(source, at) or _WORD_OR_SIGN.match(source, at)
        assert found
        last = found[0]
        if last.endswith(b"${"):
            braces.append(True)
        yield last
        at = _skip_space(source, found.end())


def _skip_space(source: bytes, at: int) -> int:
    space = _SPACE.match(source, at)
    assert space
    return space.end()
