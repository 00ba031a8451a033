"""Quoted cells in delimited text.

A cell in double quotes may hold separators, line breaks and doubled quotes. A quote anywhere else is an
ordinary character.
"""

import re

from widthwise.files.errors import FileFormatError
from widthwise.files.text import Run

SPACES = " "  # As a separator, any run of spaces and tabs.
# Inside quotes, these stand for the separator and the line feed. Neither is left in a run's own text.
HIDDEN_SEPARATOR, HIDDEN_BREAK = "\0", "\r"


class Quotes:
    """Hides the separators and line breaks inside quoted cells, so that rows can be split blindly."""

    def __init__(self, separator: str) -> None:
        self._separator = separator
        ends = f"[{separator}\n]"
        opening = f'"(?:(?<=^")|(?<={ends}")|(?<={ends} "))'
        inside = '(?:[^"\t\n]++|"")*+' if separator == SPACES else '(?:[^"]++|"")*+'
        plain = f'[^"{separator}\n]++"(?!")'
        self._cell = re.compile(f'{opening}(?!{plain}){inside}(?:" *?(?={ends})|(?P<unclosed>\\Z))')

    def unfinished(self, text: str) -> int:
        """Where the row starts whose quote is still open at the end of the text."""
        start, end = 0, 0
        for cell in self._cell.finditer(text) if '"' in text else ():
            start, end = text.rfind("\n", end, cell.start()) + 1 or start, cell.end()
            if cell["unclosed"] is not None:
                return start
        return len(text)

    def hide(self, run: Run) -> Run:
        def hidden(cell: re.Match[str]) -> str:
            if cell["unclosed"] is None:
                if cell[0] == '""' and self._separator != SPACES:
                    return ""
                return cell[0].replace(self._separator, HIDDEN_SEPARATOR).replace("\n", HIDDEN_BREAK)
            if self._separator == "\t":  # Most programs that write tabs know nothing of quoting.
                return cell[0]
            line = run.line + run.text.count("\n", 0, cell.start())
            raise FileFormatError(f"line {line:,} opens a quote that is never closed.")

        return Run(run.line, self._cell.sub(hidden, run.text)) if '"' in run.text else run
