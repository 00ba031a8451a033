"""What only a real process shows: its imports, its streams and its signals."""

import os
import re
import signal
import subprocess
import sys

import pytest

from tests.cli.lab import succeed
from widthwise._parallel import run_blocks
from widthwise.cli.terminal import running

pytestmark = pytest.mark.usefixtures("folder")


def widthwise(command, *python_options):
    arguments = [sys.executable, *python_options, "-m", "widthwise", *command.split()]
    return subprocess.Popen(arguments, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def imports_of(command):
    process = widthwise(command, "-X", "importtime")
    log = process.communicate(timeout=120)[1]
    assert process.returncode == 0
    return set(re.findall(r"\| +([\w.]+)$", log, re.MULTILINE))


@pytest.mark.parametrize("command", ["--help", "fit --help", "--version"])
def test_help_imports_nothing_heavy(command):
    imported = imports_of(command)
    assert "typer" in imported
    assert not imported & {"numba", "sklearn", "numpy", "pandas", "scipy", "matplotlib"}


def test_predicting_with_the_vote_imports_neither_numba_nor_matplotlib():
    succeed("fit d.csv y.csv --save m")
    imported = imports_of("predict m d.csv")
    assert "widthwise.learn.voting.rule" in imported
    assert not imported & {"matplotlib", "numba"}


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a named pipe and signals")
def test_a_job_that_is_ended_leaves_no_draft(folder, usual_files):
    os.mkfifo("slow.csv")
    process = widthwise("fit slow.csv y.csv --save m")
    with (folder / "slow.csv").open("w"):  # This returns once the command has begun to read.
        assert len(list(folder.glob(".widthwise-*"))) == 1
        process.send_signal(signal.SIGTERM)
    assert process.communicate(timeout=120) == ("", "")
    assert process.returncode == 143
    assert {path.name for path in folder.iterdir()} == {*usual_files, "slow.csv"}


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_is_shown_on_a_terminal_only(is_terminal, capsys, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    with running():
        next(blocks := run_blocks(abs, [(1,), (2,)], count=2, title="Measuring", n_jobs=1))
    list(blocks)
    said = capsys.readouterr()
    assert not said.out
    assert "Measuring" in said.err if is_terminal else not said.err


def test_the_demo_checks_its_certificate_on_hidden_labels():
    said = succeed("demo").stdout
    assert float(re.search(r"With 95% confidence, at most ([\d.]+)% of new items", said)[1]) < 15
    assert int(re.search(r"has (\d+) of the 300 wrong", said)[1]) < 45
