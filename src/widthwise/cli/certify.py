from dataclasses import asdict

from widthwise.cli import options
from widthwise.cli.terminal import running, show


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
        from widthwise.report.fit_text import describe_fresh_certificate
        from widthwise.workflow.certify import certify_saved
        from widthwise.workflow.saved import SavedModel

        saved = SavedModel.read(model)
        known = read_labels(labels, label_column, group_column)
        certificate = certify_saved(saved, data, data_format, known, delta)
    show(
        asdict(certificate) if as_json else describe_fresh_certificate(certificate, group_column is not None)
    )
