"""Arithmetic on parameters, such as "=width/2 - 5". Python's parser reads it; only what is listed here is computed."""

import ast
import math
import operator
import warnings
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from scenewright.core.errors import SceneError, did_you_mean, listed, shown
from scenewright.kinds.limits import MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_LENGTH


def _in_degrees(wave: Callable[[float], float]) -> Callable[[float], float]:
    return lambda degrees: round(wave(math.radians(degrees)), 15)  # So that cos(90) is 0.


def _rounded(value: float, digits: float = 0) -> float:
    """Halves go away from zero, as in a spreadsheet."""
    step = math.pow(10, int(digits))
    return math.copysign(math.floor(abs(value) * step + 0.5) / step, value)


# Each with the fewest and the most arguments that it takes.
_FUNCTIONS: dict[str, tuple[Callable[..., float], int, int]] = {
    "min": (lambda *numbers: min(numbers), 1, 100),
    "max": (lambda *numbers: max(numbers), 1, 100),
    "abs": (abs, 1, 1),
    "round": (_rounded, 1, 2),
    "floor": (lambda value: math.floor(round(value, 9)), 1, 1),  # So that floor(0.3 / 0.1) is 3.
    "ceil": (lambda value: math.ceil(round(value, 9)), 1, 1),
    "sqrt": (math.sqrt, 1, 1),
    "sin": (_in_degrees(math.sin), 1, 1),
    "cos": (_in_degrees(math.cos), 1, 1),
    "tan": (_in_degrees(math.tan), 1, 1),
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,  # In floating point, so that 9**9**9 overflows at once.
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_STRUCTURE = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.And, ast.Or, ast.Not)
_ALLOWED = f"numbers, parameters, + - * / // % **, comparisons, and, or, not, if else, pi, {', '.join(_FUNCTIONS)}"


class Expression:
    """Raises SceneError, whose message quotes the text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.names: list[str] = []
        if len(text) > MAX_EXPRESSION_LENGTH:
            raise self._error(f"is over {MAX_EXPRESSION_LENGTH} characters long", "limit_exceeded")
        try:
            with warnings.catch_warnings(action="ignore"):
                self._tree = ast.parse(text.removeprefix("=").strip(), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise self._error(f"cannot be read ({getattr(error, 'msg', 'it is malformed')})") from None
        self._check(self._tree, 1)

    def _error(self, complaint: str, code: str = "invalid_argument") -> SceneError:
        return SceneError(f"{shown(self.text, 120)} {complaint}{'' if complaint[-1] in '.?' else '.'}", code)

    def _check(self, node: ast.AST, depth: int) -> None:
        if depth > MAX_EXPRESSION_DEPTH:
            raise self._error(f"nests over {MAX_EXPRESSION_DEPTH} levels deep", "limit_exceeded")
        inner: list[ast.AST] = []
        match node:
            case ast.Constant(value) if type(value) in (int, float):
                pass
            case ast.Name(name):
                self.names += [name] * (name not in self.names)
            case ast.Call(ast.Name(name), arguments, []) if name in _FUNCTIONS:
                _, fewest, most = _FUNCTIONS[name]
                if not fewest <= len(arguments) <= most:
                    raise self._error(f"gives {name} {len(arguments)} values, which it cannot take")
                inner += arguments
            case _ if isinstance(node, _STRUCTURE) or type(node) in _OPERATORS:
                inner += ast.iter_child_nodes(node)
            case ast.BitXor():
                raise self._error("holds ^. Write ** for a power")
            case _:
                raise self._error(f"holds something else than {_ALLOWED}")
        for child in inner:
            self._check(child, depth + 1)

    def check_names(self, known: Mapping[str, Any]) -> None:
        for name in self.names:
            if name not in known and name != "pi":
                hint = did_you_mean(name, known) or f" The parameters are: {listed(list(known), 20) or 'none'}."
                raise self._error(f"uses {shown(name)}, which is not a parameter.{hint}")

    def value(self, parameters: Mapping[str, Any]) -> Any:
        """A whole result is an int. A parameter alone gives its value, of whatever type."""
        self.check_names(parameters)
        try:
            result = _computed(self._tree, parameters)
        except (ArithmeticError, ValueError, TypeError) as error:
            causes = {
                ZeroDivisionError: "divides by zero",
                OverflowError: "gives a number that is too large",
                TypeError: "computes with something that is not a number",
            }
            given = ", ".join(f"{name} = {shown(parameters[name])}" for name in self.names if name in parameters)
            cause = causes.get(type(error), "has no real value")
            raise self._error(cause + (f", with {given}" if given else "")) from None
        if type(result) is not float:
            return result
        result = float(f"{result:.15g}")  # So that 0.3 / 0.1 can be a count.
        return int(result) if result.is_integer() and abs(result) < 2**53 else result


@lru_cache(maxsize=4096)
def parsed(text: str) -> Expression:
    return Expression(text)


def _number(value: Any) -> float:
    if not isinstance(value, int | float):
        raise TypeError
    if not math.isfinite(value):
        raise OverflowError
    return float(value)


def _computed(node: ast.AST, parameters: Mapping[str, Any]) -> Any:
    def number(inner: ast.AST) -> float:
        return _number(_computed(inner, parameters))

    match node:
        case ast.Constant(value):
            return _number(value)
        case ast.Name(name):
            return parameters.get(name, math.pi)
        case ast.BinOp(left, op, right):
            return _number(_OPERATORS[type(op)](number(left), number(right)))
        case ast.UnaryOp(ast.Not(), operand):
            return not _computed(operand, parameters)
        case ast.UnaryOp(sign, operand):
            return _OPERATORS[type(sign)](number(operand))
        case ast.IfExp(test, body, orelse):
            return _computed(body if _computed(test, parameters) else orelse, parameters)
        case ast.BoolOp(joint, [*firsts, last]):
            for operand in firsts:
                if bool(result := _computed(operand, parameters)) == isinstance(joint, ast.Or):
                    return result
            return _computed(last, parameters)
        case ast.Compare(left, comparisons, rights):
            sides = zip(comparisons, (left, *rights), rights, strict=False)
            return all(_OPERATORS[type(c)](_computed(a, parameters), _computed(b, parameters)) for c, a, b in sides)
        case ast.Call(ast.Name(name), arguments):
            return _number(_FUNCTIONS[name][0](*map(number, arguments)))
    raise AssertionError(node)
