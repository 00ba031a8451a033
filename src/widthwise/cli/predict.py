import sys
from tempfile import TemporaryFile

from widthwise.cli import options
from widthwise.cli.terminal import refusing, running


def predict(
    model: options.Model,
    data: options.Data,
    data_format: options.Format = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Classify new items, and print CSV: id,label,width.

    Distances are needed to the prototypes alone.
    """
    # Rows wait on disk, so that a fault late in a long file leaves no half output.
    with TemporaryFile("w+", encoding="utf-8", newline="") as rows:
        with running(scheduler):
            from widthwise.files.output import write_predictions
            from widthwise.workflow.saved import SavedModel

            for number, answers in enumerate(SavedModel.read(model).predict(data, data_format)):
                write_predictions(answers, rows, header=number == 0)
        rows.seek(0)
        with refusing():
            while chunk := rows.buffer.read(1 << 20):
                sys.stdout.buffer.write(chunk)
            sys.stdout.buffer.flush()
