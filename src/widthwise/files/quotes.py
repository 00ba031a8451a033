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
        closing = f'" *?(?={ends})'
        self._cell = re.compile(f"{opening}(?!{plain}){inside}(?:{closing}|(?P<unclosed>\\Z))")
        stray = f'(?!{opening}{inside}\\Z)"'
        self._whole_rows = re.compile(f'(?>(?:[^"\n]++|{opening}{inside}{closing}|{stray})*+\n)*+')

    def unfinished(self, text: str) -> int:
        """Where the row starts whose quote is still open at the end of the text."""
        rows = self._whole_rows.match(text) if '"' in text else None
        return rows.end() if rows else len(text)

    def hide(self, run: Run) -> Run:
        def hidden(cell: re.Match[str]) -> str:
            if cell["unclosed"] is None:
                if cell[0] == '""' and self._separator != SPACES:
                    is_whole_line = run.text[cell.start() - 1] == run.text[cell.end()] == "\n"
                    return cell[0] if is_whole_line else ""
                return cell[0].replace(self._separator, HIDDEN_SEPARATOR).replace("\n", HIDDEN_BREAK)
            if self._separator == "\t":  # Most programs that write tabs know nothing of quoting.
                return cell[0]
            line = run.line + run.text.count("\n", 0, cell.start())
            raise FileFormatError(f"line {line:,} opens a quote that is never closed.")

        return Run(run.line, self._cell.sub(hidden, run.text)) if '"' in run.text else run
