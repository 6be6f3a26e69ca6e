"""Installation outside the checkout, and the errors for unsupported Python and Rasa versions."""

import shutil
import subprocess
import sys
import zipfile

import pytest
import rasa

import rasa_mtrl
from tests.bots import EXAMPLE_BOT, REPOSITORY_ROOT


def test_unsupported_rasa_version_raises_error_with_both_versions(monkeypatch):
    monkeypatch.setattr(rasa, "__version__", "3.5.17")
    with pytest.raises(RuntimeError, match=r"needs Rasa Open Source 3\.6 .*found Rasa 3\.5\.17"):
        _ = rasa_mtrl.MTRLPolicy


def test_unsupported_python_version_raises_error_with_both_versions(monkeypatch):
    monkeypatch.setattr(rasa_mtrl.platform, "python_version", lambda: "3.9.18")
    with pytest.raises(RuntimeError, match=r"on Python 3\.10.*on Python 3\.9\.18"):
        _ = rasa_mtrl.MTRLClassifier


def run_program(*arguments, cwd):
    """Run a program of any environment, assert that it succeeds, and return its stdout."""
    process = subprocess.run(list(map(str, arguments)), cwd=cwd, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout[-2000:] + process.stderr[-2000:]
    return process.stdout


def copy_example_bot(destination):
    ignore = shutil.ignore_patterns(".rasa", "models")
    return shutil.copytree(EXAMPLE_BOT, destination, ignore=ignore)


def list_package_data():
    """Return the paths that the resources, templates and other data files have in a wheel."""
    paths = run_program("git", "ls-files", "rasa_mtrl", cwd=REPOSITORY_ROOT).splitlines()
    return {path for path in paths if not path.endswith(".py")}


@pytest.mark.slow
def test_wheel_and_git_url_install_with_pip_and_uv_and_train(tmp_path):
    if not shutil.which("uv"):
        pytest.skip("needs uv on the PATH, which `make test-slow` provides")
    build_flags = ["--wheel", "--python", sys.executable, "--out-dir", tmp_path]
    run_program("uv", "build", *build_flags, REPOSITORY_ROOT, cwd=tmp_path)
    (wheel_path,) = tmp_path.glob("*.whl")
    package_data = list_package_data()
    assert {"rasa_mtrl/py.typed", "rasa_mtrl/resources/en.yml"} <= package_data
    assert any(name.endswith(".css") for name in package_data)
    assert package_data <= set(zipfile.ZipFile(wheel_path).namelist())

    # All installations share one environment, so that TensorFlow is downloaded once.
    run_program("uv", "venv", "--seed", "--python", sys.executable, "env", cwd=tmp_path)
    bin_directory = tmp_path / "env/bin"
    constraint_flags = ["-c", REPOSITORY_ROOT / "constraints.txt"]
    uv_install = ["uv", "pip", "install", "-p", "env", "--compile-bytecode", *constraint_flags]
    pip_install = [bin_directory / "pip", "install", *constraint_flags]
    bot_directory = tmp_path / "bot"

    def run_installed(program, *arguments):
        return run_program(bin_directory / program, *arguments, cwd=bot_directory)

    for install_command in (uv_install, pip_install):
        for source in (wheel_path, f"git+{REPOSITORY_ROOT.as_uri()}"):
            run_program(*install_command, source, cwd=tmp_path)
            copy_example_bot(bot_directory)
            run_installed("rasa", "train")
            assert list(bot_directory.glob("models/*.tar.gz"))
            module_repr = run_installed("python", "-c", "import rasa_mtrl; print(rasa_mtrl)")
            assert str(tmp_path) in module_repr
            shutil.rmtree(bot_directory)
            run_program("uv", "pip", "uninstall", "-p", "env", "rasa-mtrl", cwd=tmp_path)

    copy_example_bot(bot_directory)
    run_program(*uv_install, wheel_path, cwd=tmp_path)
    assert "Findings in bot" in run_installed("rasa-mtrl", "audit", ".")
    run_installed("rasa-mtrl", "migrate", ".", "--encoder")
    with pytest.raises(AssertionError, match=r"\[encoder\]"):
        run_installed("rasa", "train")
    run_program(*uv_install, f"{wheel_path}[encoder]", cwd=tmp_path)
    run_installed("rasa", "train")
    assert "ask_luggage" in run_installed("rasa-mtrl", "explain", "--text", "my suitcase")
    assert "0 with a wrong action" in run_installed("rasa-mtrl", "explain", "tests")
