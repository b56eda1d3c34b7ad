"""From a student's text to a `Formula`, or to a refusal that says how to mend the text.

The text is never run. Python's parser arranges it into a tree, of which only numbers, known
names, arithmetic and calls of known functions are accepted.
"""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

from core.limits import LIMITS
from core.messages import Refusal, counted, listing
from core.models.formula import Formula, Parameter, Step, Variable
from core.models.inputs import Inputs
from core.models.operations import CONSTANTS, FUNCTIONS, OPERATORS

_NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_NAME = re.compile(r"[^\W\d]\w*")
_TOKEN = re.compile(rf"{_NUMBER.pattern}|{_NAME.pattern}|\*\*|\S")
_PARAMETER = re.compile(r"t(0|[1-9][0-9]?)")
# Python's own ^ binds more loosely than +, so it is replaced before parsing.
_SYMBOLS = {"^": "**", "**": "**"} | {symbol: symbol for symbol in "+-*/(),"}
_TYPOGRAPHY = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "π": " pi ", "²": "^2 ", "³": "^3 "}
)
_HINTS = {
    "=": "Write only the right-hand side, such as 2*x + 1.",
    "|": "Write abs(x) for |x|.",
    "√": "Write sqrt(x) for √x.",
    **dict.fromkeys("[]{}", "Use round brackets."),
}


class _Mistake(Exception):
    """What is wrong with a formula, to follow the words 'In "…",'."""


def parse(text: str, inputs: Inputs, *loc: str | int, parameters: bool = False) -> Formula:
    """Read a formula in `inputs`, and in t0, t1, … if `parameters`. Refusals point at `loc`."""
    if len(text) > LIMITS.formula_length:
        raise Refusal(f"Shorten the formula to {LIMITS.formula_length} characters.", *loc)
    try:
        tokens = _TOKEN.findall(text.translate(_TYPOGRAPHY))
        _check_spelling(tokens)
        steps = tuple(_Reader(tokens, inputs, parameters).steps(_tree(tokens)))
        return Formula(text, steps, _count_parameters(steps))
    except _Mistake as mistake:
        raise Refusal(f'In "{_printable(text)}", {mistake}', *loc) from None


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def _check_spelling(tokens: list[str]) -> None:
    """Catch the usual slips, for which Python's parser would say only "invalid syntax"."""
    for token in tokens:
        if not (token in _SYMBOLS or _NUMBER.fullmatch(token) or _NAME.fullmatch(token)):
            hint = _HINTS.get(token, "Use numbers, names, + - * / ^ and round brackets.")
            raise _Mistake(f'"{_printable(token)}" has no meaning. {hint}')
    for left, right in pairwise(tokens):
        ends_value = left == ")" or left not in _SYMBOLS
        starts_value = right not in _SYMBOLS or (right == "(" and not _NAME.fullmatch(left))
        if ends_value and starts_value:
            if left in FUNCTIONS:
                raise _Mistake(f"{left} needs brackets. Write {left}({right}).")
            product = "*".join("(…)" if side in _SYMBOLS else side for side in (left, right))
            raise _Mistake(f"a sign is missing. To multiply, write {product}.")
    if tokens.count("(") != tokens.count(")"):
        raise _Mistake('the brackets do not match. Give every "(" its ")".')


def _tree(tokens: list[str]) -> ast.expr:
    # Each name or number stands as its position, so a column may be called "yield" or "class".
    source = " ".join(_SYMBOLS.get(token, f"_{place}") for place, token in enumerate(tokens))
    try:
        return ast.parse(source, mode="eval").body
    except SyntaxError, RecursionError, MemoryError:
        raise _Mistake(
            "something is missing. Put a number or a name on both sides of each sign, "
            "as in 2*x + 1."
        ) from None


def _count_parameters(steps: tuple[Step, ...]) -> int:
    used = {step.index for step in steps if isinstance(step, Parameter)}
    if skipped := set(range(len(used))) - used:
        raise _Mistake(f"t{min(skipped)} is missing. Number the parameters from t0, with no gaps.")
    return len(used)


class _Reader:
    """Walks the tree, and gives each name its meaning."""

    def __init__(self, tokens: list[str], inputs: Inputs, parameters: bool) -> None:
        self.tokens, self.parameters = tokens, parameters
        self.inputs = {f"x{j + 1}": j for j in range(len(inputs))}
        if len(inputs) == 1:
            self.inputs["x"] = 0
        self.inputs |= {one.name: j for j, one in enumerate(inputs) if _NAME.fullmatch(one.name)}

    def steps(self, node: ast.expr) -> Iterator[Step]:
        match node:
            case ast.Name(place):
                yield self._leaf(self.tokens[int(place[1:])])
            case ast.UnaryOp(operator, operand):
                yield from self.steps(operand)
                yield OPERATORS[type(operator)]
            case ast.BinOp(left, operator, right):
                yield from self.steps(left)
                yield from self.steps(right)
                yield OPERATORS[type(operator)]
            case ast.Call(ast.Name(place), arguments, []):
                function = self._function(self.tokens[int(place[1:])], len(arguments))
                for argument in arguments:
                    yield from self.steps(argument)
                yield function
            case ast.Tuple([_, *_]):
                raise _Mistake("a comma is out of place. Write decimals with a point, as in 1.5.")
            case _:
                raise _Mistake("something is missing. Write arithmetic, as in 2*sin(x) + 1.")

    def _function(self, name: str, arguments: int) -> Step:
        if name not in FUNCTIONS:
            raise _Mistake(
                f'"{name}" is not a function. To multiply, write {name}*(…). The functions are '
                f"{listing(list(FUNCTIONS), most=len(FUNCTIONS))}."
            )
        wanted = len(FUNCTIONS[name].partials)
        if arguments != wanted:
            example = f"{name}({'x' if wanted == 1 else '0, x'})"
            raise _Mistake(f"{name} takes {counted(wanted, 'argument')}, as in {example}.")
        return FUNCTIONS[name]

    def _leaf(self, token: str) -> Step:
        if _NUMBER.fullmatch(token):
            return float(token)
        if self.parameters and _PARAMETER.fullmatch(token):
            return Parameter(int(token[1:]))
        if token in self.inputs:
            return Variable(self.inputs[token])
        if token in CONSTANTS:
            return CONSTANTS[token]
        if token in FUNCTIONS:
            raise _Mistake(f"{token} needs brackets. Write {token}(x).")
        if _PARAMETER.fullmatch(token):
            raise _Mistake(
                f"{token} is a parameter, which only a nonlinear formula model can have. Put a "
                "number in its place."
            )
        names = list({j: name for name, j in self.inputs.items()}.values())
        others = ", the parameters t0, t1, …" if self.parameters else ""
        raise _Mistake(
            f'"{token}" is not a known name. Use the input{"s" * (len(names) > 1)} '
            f"{listing(names, most=12)}{others}, or the constants pi and e."
        )
