"""What `hilum ui` refuses before it starts."""

from browser import free_port


def test_plain_http_stays_on_this_machine(run):
    run("init", ".")
    refused = run("ui", "--host", "0.0.0.0", "--port", free_port())
    assert "--cert and --key" in refused.stderr
