from widthwise.cli.terminal import running, show


def demo() -> None:
    """Run the main job on handwritten digits that need no download."""
    with running():
        from widthwise.workflow.demo import run_demo

        account = run_demo()
    show(account)
