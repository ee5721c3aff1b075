#!/usr/bin/env python3
"""Prints the README's picture: a real run of mwrs on a terminal, as SVG.

    tools/screenshot.py target/debug/mwrs > docs/diff.svg
"""

from __future__ import annotations

import argparse
import fcntl
import os
import pty
import re
import struct
import subprocess
import termios
from collections.abc import Iterator
from html import escape
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent.parent / "testdata" / "ocm"
SHOWN = "diff --base hub.yaml -f eu-only.yaml --fail-on deletes"
COLUMNS = 100
CELL_WIDTH, LINE_HEIGHT, MARGIN = 8.4, 18, 16
STYLES = {"1": "bold", "2": "dim", "31": "red", "32": "green", "33": "yellow", "36": "cyan"}
CSS = ("text{font:14px ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace;fill:#d1d7e0;white-space:pre}"
       ".bold{font-weight:bold;fill:#f0f6fc}.dim{fill:#9198a1}.red{fill:#ff7b72}.green{fill:#56d364}"
       ".yellow{fill:#e3b341}.cyan{fill:#56d4dd}")


def run(mwrs: Path) -> str:
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("HHHH", 50, COLUMNS, 0, 0))
    command = [str(mwrs.resolve()), *SHOWN.split(), "--now", "2026-09-14T12:00:00Z"]
    child = subprocess.Popen(command, cwd=EXAMPLES, stdout=terminal, env={"TERM": "xterm"})
    os.close(terminal)
    output = b""
    try:
        while chunk := os.read(screen, 4096):
            output += chunk
    except OSError:
        pass  # How Linux says that the program has closed the terminal.
    if child.wait() != 1:
        raise SystemExit("the gate was expected to fail")
    return output.decode().replace("\r", "")


def rows(output: str) -> Iterator[str]:
    """A style can go on over a line break."""
    style = ""
    for line in output.splitlines():
        row = ""
        for position, piece in enumerate(re.split(r"\x1b\[([\d;]*)m", line)):
            if position % 2:
                style = STYLES.get(piece, "")
            elif piece:
                row += f'<tspan class="{style}">{escape(piece)}</tspan>' if style else escape(piece)
        yield row


def picture(lines: list[str]) -> str:
    width, height = round(COLUMNS * CELL_WIDTH) + 2 * MARGIN, len(lines) * LINE_HEIGHT + 2 * MARGIN
    texts = [f'<text x="{MARGIN}" y="{MARGIN + number * LINE_HEIGHT - 4}" xml:space="preserve">{line}</text>'
             for number, line in enumerate(lines, 1) if line]
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">',
        f"<style>{CSS}</style>", f'<rect width="{width}" height="{height}" rx="8" fill="#151b23"/>', *texts, "</svg>"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mwrs", type=Path, help="the program to run")
    prompt = f'<tspan class="dim">$</tspan> mwrs {escape(SHOWN)}'
    print(picture([prompt, *rows(run(parser.parse_args().mwrs))]))


if __name__ == "__main__":
    main()
