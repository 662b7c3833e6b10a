"""hilum runs where users install it, and a failure there names its true cause."""

import re
import resource
import shutil
import subprocess
import sys

import pytest
import yaml
from conftest import EXAMPLES, HILUM, ROOT

import hilum
from hilum.errors import StoreError
from hilum.extraction import SHIPPED_MODEL
from hilum.kg import openssl

COMPOSE = (ROOT / "docker-compose.yml").read_text()
ADDRESS_SPACE_BYTES = 8_000_000 * 1024  # as after `ulimit -v 8000000`


@pytest.mark.slow
def test_a_limit_on_address_space_changes_no_label(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE_BYTES, ADDRESS_SPACE_BYTES))

    def limited(*arguments):
        return subprocess.run([HILUM, *arguments], preexec_fn=limit, cwd=tmp_path, capture_output=True, check=True)

    expected = hilum.label(EXAMPLES).to_csv(index=False)
    assert limited("label", EXAMPLES).stdout.decode() == expected
    limited("init", "site")
    limited("add", EXAMPLES, "-w", "site")
    limited("labels", "-w", "site", "--matrix", "matrix.csv")
    assert (tmp_path / "matrix.csv").read_text() == expected


@pytest.mark.parametrize(("name", "reason"), [("tokenizer.json", "line 1"), ("small.onnx", "INVALID_PROTOBUF")])
def test_a_model_that_does_not_load_gives_the_librarys_reason(tmp_path, name, reason):
    model = shutil.copytree(SHIPPED_MODEL, tmp_path / "model")
    (model / name).write_text("damage")
    with pytest.raises(hilum.HilumError, match=f"{name}.*{reason}") as caught:
        hilum.label("Effusion.", model=model)
    assert caught.value.__cause__ is not None


@pytest.mark.parametrize("arguments", [["--debug", "label", "gone.csv"], ["label", "gone.csv", "--debug"]])
def test_debug_shows_the_traceback_and_its_cause(run, arguments):
    with pytest.raises(hilum.HilumError) as caught:
        run(*arguments)
    assert isinstance(caught.value.__cause__, FileNotFoundError)


def test_an_unexpected_failure_quotes_no_report(run, monkeypatch):
    def fail(*_, **__):
        raise KeyError("Mr Doe has an effusion")

    monkeypatch.setattr("pandas.DataFrame.to_csv", fail)
    message = run("label", EXAMPLES).stderr
    assert "KeyError" in message
    assert "--debug" in message
    assert "Doe" not in message


def folder_with(folder, *names):
    folder.mkdir(parents=True)
    for name in names:
        (folder / name).write_text(name)
    return folder


def test_windows_takes_pythons_openssl_under_the_names_that_the_store_wants(tmp_path):
    libraries = folder_with(tmp_path / "python" / "DLLs", "libssl-3.dll", "libcrypto-3.dll")
    copies, originals = openssl.windows_folders(tmp_path / "python", [], tmp_path / "cache")
    assert originals == libraries
    assert {path.name: path.read_text() for path in copies.iterdir()} == {
        "libssl-3-x64.dll": "libssl-3.dll",
        "libcrypto-3-x64.dll": "libcrypto-3.dll",
    }


@pytest.mark.parametrize("place", ["python/DLLs", "python/Library/bin", "git/bin"])
def test_windows_finds_an_openssl_that_has_those_names(tmp_path, place):
    folder = folder_with(tmp_path / place, "libssl-3-x64.dll", "libcrypto-3-x64.dll")
    on_path = [tmp_path / "gone", tmp_path / "git" / "bin"]
    assert openssl.windows_folders(tmp_path / "python", on_path, tmp_path / "cache") == [folder]


def test_macos_is_told_of_homebrew_and_of_pythons_copy(tmp_path):
    assert openssl.remedy("darwin", tmp_path).endswith("`brew install openssl@3`.")
    libraries = folder_with(tmp_path / "lib", "libssl.3.dylib", "libcrypto.3.dylib")
    assert f"DYLD_FALLBACK_LIBRARY_PATH='{libraries}'" in openssl.remedy("darwin", tmp_path)


def test_a_store_that_cannot_be_imported_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "ladybug._lbug", None)
    with pytest.raises(StoreError, match=r"ladybug._lbug.*OpenSSL 3"):
        openssl.load_store_library.__wrapped__()


def test_compose_needs_no_variable_to_read_its_file():
    required_variable = r"\$\{\w+:?\?"  # as in ${NAME:?message}
    assert not re.search(required_variable, str(yaml.safe_load(COMPOSE)))


@pytest.mark.parametrize(
    ("password", "is_good"), [("long enough", True), ("", False), ("7 chars", False), ("with/a/slash", False)]
)
def test_compose_checks_the_password_before_neo4j_can_print_it(password, is_good):
    services = yaml.safe_load(COMPOSE)["services"]
    assert services["neo4j"]["depends_on"] == {"check-password": {"condition": "service_completed_successfully"}}
    command = [word.replace("$$", "$") for word in services["check-password"]["entrypoint"]]
    result = subprocess.run(command, env={"NEO4J_PASSWORD": password}, capture_output=True, text=True)
    assert (result.returncode == 0) == is_good
    if password:
        assert password not in result.stdout + result.stderr
