"""Text for figures and LaTeX, in which only what the user asks for is mathematics.

`with_math` replaces the dollar signs around a formula by a private character. Any other dollar
sign is then plain text, however strings are joined, and `latex` and `mathtext` escape it.
"""

import logging
import re
import textwrap
import unicodedata
from functools import cache

FORMULA, SPACE = "\ue000", "\ue001"  # the ends of a formula, and a space within one
MINUS = "\N{MINUS SIGN}"
GREEK = {
    letter: "\\" + unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδζηθικλμνξπρστυφχψω"
}
GREEK |= {small.upper(): "\\" + GREEK[small][1:].title() for small in "γδθλξπσφψω"}
SYMBOLS = GREEK | {"ε": r"\varepsilon", "→": r"\to", "≤": r"\le", "≥": r"\ge", "∞": r"\infty"}
SYMBOLS |= {MINUS: "-", "\N{MULTIPLICATION SIGN}": r"\times", "÷": r"\div", "†": r"\dagger"}
SYMBOLS |= {sign: sign for sign in "<>|"}
LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {symbol: f"${command}$" for symbol, command in SYMBOLS.items()}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"[": "{[}", "*": "{*}"}  # or they would be read as arguments of a \\ before them
)

log = logging.getLogger(__name__)


@cache
def with_math(text: str) -> str:
    r"""Mark each $...$ as a formula. One that cannot be typeset stays text, and \$ is a dollar."""

    def marked(match: re.Match[str]) -> str:
        if match[1] is None:
            return "$"
        if not _is_valid(match[1]):
            log.warning(f"{match[0]} is not mathematics that matplotlib knows, so it stays text")
            return match[0]
        return FORMULA + re.sub(r"\s", SPACE, match[1]) + FORMULA

    return re.sub(r"\\\$|\$([^$]+)\$", marked, text)


def _is_valid(formula: str) -> bool:
    from matplotlib.mathtext import MathTextParser  # slow to import, and seldom needed

    try:
        MathTextParser("path").parse("$" + " ".join(formula.split()) + "$")
    except (ValueError, RecursionError):
        return False
    return not re.search(r"(?<!\\)[%#&]", formula)  # LaTeX gives these other meanings


def latex(text: str) -> str:
    """The text as LaTeX source."""

    def escaped(plain: str) -> str:
        plain = re.sub(r"(?<![\w-])-(?=\d|inf\b)", MINUS, plain)
        plain = re.sub(r'"([^"]*)"', r"``\1''", plain)
        return re.sub(r"\n\s*\n", "\n", plain).translate(LATEX)

    parts = text.split(FORMULA)
    parts[::2] = map(escaped, parts[::2])
    return "$".join(parts).replace(SPACE, " ")


def mathtext(text: str) -> str:
    """The text as matplotlib reads it."""
    return text.replace("$", r"\$").replace(FORMULA, "$").replace(SPACE, " ")


def latex_label(*parts: str) -> str:
    """A name for \\label, such as tab:cliff:times."""
    return ":".join(re.sub(r"[^A-Za-z0-9_.+-]+", "-", part) for part in parts)


def length(text: str) -> int:
    """About how many letters wide the text is."""
    return len(re.sub(rf"\\[A-Za-z]+(?=[^{FORMULA}]*{FORMULA})", "x", text).replace(FORMULA, ""))


def wrap(text: str, letters: int) -> str:
    """Break the text into lines, but never within a formula or around an equals sign."""
    if length(text) <= letters:
        return text
    tied = text.replace(" = ", "\xa0=\xa0")
    if max(map(len, parts := text.split(", "))) < letters:  # then break only after commas
        tied = ", ".join(part.replace(" ", "\xa0") for part in parts)
    whole = FORMULA in text
    lines = textwrap.wrap(
        tied, max(letters, 8), break_long_words=not whole, break_on_hyphens=not whole
    )
    return "\n".join(lines).replace("\xa0", " ")
