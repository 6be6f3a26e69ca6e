from rasa_mtrl.tools.compare.progress import ProgressPrinter


def test_each_network_reports_every_fifth_of_its_epochs_once(capsys):
    progress = ProgressPrinter(run_count=3)
    progress.start_run("the whole bot")
    for component, percents in [("DIETClassifier", (0, 19, 20, 21, 100, 100)), ("TEDPolicy", [45])]:
        progress.read_log_line(f"INFO  Starting to train component '{component}'.")
        for percent in percents:
            progress.read_log_line(f"Epochs: {percent:3}%|##  | {percent}/100 [00:01<00:09]")
    lines = capsys.readouterr().err.splitlines()
    assert all(line.startswith("  Run 1 of 3, ") for line in lines)
    assert [line.partition(": ")[2] for line in lines] == [
        "training on the whole bot",
        "DIETClassifier 20%",
        "DIETClassifier 100%",
        "TEDPolicy 45%",
    ]
