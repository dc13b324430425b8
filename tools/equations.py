"""Numbered equations, written so that Sphinx shows them as a notebook does."""

import re

_DISPLAYED = re.compile(r"^\$\$\n((?:.+\n)+?)\$\$$", re.MULTILINE)


def keep_tags(markdown: str) -> str:
    r"""Give each equation with a ``\tag`` an environment of its own.

    Sphinx puts an equation of several lines into ``split``, where MathJax refuses a tag.
    """

    def rewrite(equation: re.Match[str]) -> str:
        if r"\tag" not in equation[1]:
            return equation[0]
        return f"\\begin{{equation*}}\n{equation[1]}\\end{{equation*}}"

    return _DISPLAYED.sub(rewrite, markdown)
