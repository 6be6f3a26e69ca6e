"""Custom actions on a real action server, and on one that is stopped or does not answer."""

import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import requests

from tests.production.servers import HOST, _run_server, find_free_port

BALANCE_FILE = "test_cases: [{test_case: a, steps: [user: balance]}]"


def write_endpoints(port):
    Path("endpoints.yml").write_text(f"action_endpoint:\n  url: http://{HOST}:{port}/webhook\n")


@pytest.mark.slow
def test_actions_run_on_the_server_of_the_endpoints_file(run_tests, bank_bot, monkeypatch):
    port = find_free_port()
    write_endpoints(port)
    monkeypatch.setenv("SANIC_HOST", HOST)
    arguments = [Path(sys.executable).with_name("rasa"), "run", "actions", "--port", port]
    content = """
        metadata:
        - customer: {savings: 100, cash: 1}
        - payday: {cash: 20}
        - locked: {is_locked: true}
        test_cases:
        - test_case: the metadata of a step overrides that of its case
          metadata: customer
          steps:
          - user: balance
          - bot: You have 101 euros.
          - {user: balance, metadata: payday}
          - slot_was_set: [balance: 120]
        - test_case: validation
          steps:
          - user: send money
          - user: 007
          - slot_was_not_set: [recipient]
          - utter: utter_ask_recipient
          - user: ann
          - slot_was_set: [recipient: Ann]
          - bot: Sent to Ann.
        - test_case: a rejection is not an error
          steps:
          - {user: balance, metadata: locked}
          - slot_was_not_set: [balance]
        - test_case: exception
          steps: [user: balance]
        """
    with _run_server(arguments, bank_bot, lambda: requests.get(f"http://{HOST}:{port}/health").ok):
        _, output = run_tests(content)
    assert "FAILED exception" in output and "3 passed, 1 failed" in output
    assert "action_check_balance failed: the action server answered 500" in output


def test_stopped_server_fails_the_case_with_the_fix(run_tests):
    # A bound socket that does not listen refuses connections.
    with socket.socket() as bound_socket:
        bound_socket.bind((HOST, 0))
        write_endpoints(bound_socket.getsockname()[1])
        exit_status, output = run_tests(BALANCE_FILE)
    assert exit_status == 1
    assert "Start it with `rasa run actions`" in output


@pytest.mark.slow
def test_sigterm_ends_the_wait_for_the_server(bank_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.yml").write_text(BALANCE_FILE)
    with socket.create_server((HOST, 0)) as server:
        server.settimeout(120)
        write_endpoints(server.getsockname()[1])
        command = [Path(sys.executable).with_name("rasa-mtrl"), "test", "a.yml"]
        process = subprocess.Popen([*command, "--model", bank_model], stderr=subprocess.PIPE)
        with server.accept()[0]:
            process.terminate()
            stderr = process.communicate(timeout=60)[1]
    assert stderr == b"rasa-mtrl: stopped.\n"
    assert process.returncode == 128 + signal.SIGTERM
