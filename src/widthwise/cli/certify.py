from dataclasses import asdict

from widthwise._text import counted
from widthwise.cli import options
from widthwise.cli.terminal import running, show, tell


def certify(
    model: options.Model,
    data: options.Data,
    labels: options.Labels,
    data_format: options.Format = None,
    label_column: options.LabelColumn = None,
    group_column: options.GroupColumn = None,
    delta: options.Delta = 0.05,
    as_json: options.Json = False,
    scheduler: options.Scheduler = None,
) -> None:
    """Certify a saved model on fresh labelled items."""
    with running(scheduler):
        from widthwise.files.labels import read_labels
        from widthwise.report.fit_text import describe_certificate
        from widthwise.workflow.saved import SavedModel

        known = read_labels(labels, label_column, group_column)
        certificate, seen = SavedModel.read(model).certify(data, data_format, known, delta)
        if seen:
            tell(f"Left out: {counted(seen, 'labelled item')} that had a part in making the model.")
    errors = round(certificate.sample_error * certificate.sample_size)
    count = f"It makes {counted(errors, 'error')} on {counted(certificate.sample_size, 'fresh item')}."
    show(asdict(certificate) if as_json else f"{count}\n\n{describe_certificate(certificate)}")
