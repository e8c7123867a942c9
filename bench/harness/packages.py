"""Gets packages of Debian 13 and its backports into a cache folder. The system's own packages stay as they are."""

import os
import subprocess
import sys
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "wavecc-peer"
STATE = CACHE / "apt"
ARCHIVES = STATE / "cache/archives"
BACKPORTS = "trixie-backports"

APT_SETTINGS = {
    "APT::Sandbox::User": "root",
    "Dir::Etc::SourceList": STATE / "sources.list",
    "Dir::Etc::SourceParts": "/nonexistent",
    "Dir::State": STATE,
    "Dir::State::Status": STATE / "status",
    "Dir::Cache": STATE / "cache",
}


def apt_get(*arguments: str, folder: Path = STATE) -> None:
    settings = [f"-o{name}={value}" for name, value in APT_SETTINGS.items()]
    subprocess.run(["apt-get", "-qq", *settings, *arguments], cwd=folder, stdout=sys.stderr, check=True)


def prepare_apt() -> None:
    """Gives apt a state of its own, in which nothing is installed, on the mirror that the system uses."""
    if (STATE / "ready").exists():
        return
    query = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
    mirrors = subprocess.check_output(query, text=True).split()
    if not mirrors:
        sys.exit("no Debian mirror is known; run apt-get update first")
    for folder in (STATE / "lists/partial", ARCHIVES / "partial"):
        folder.mkdir(parents=True, exist_ok=True)
    (STATE / "status").touch()
    (STATE / "sources.list").write_text("".join(f"deb {mirrors[0]} {suite} main\n" for suite in ("trixie", BACKPORTS)))
    apt_get("update")
    (STATE / "ready").touch()


def download(package: str, folder: Path) -> Path:
    """The archive of one package, without those that it needs."""
    if not any(folder.glob(f"{package}_*.deb")):
        prepare_apt()
        folder.mkdir(parents=True, exist_ok=True)
        apt_get("download", package, folder=folder)
    return next(folder.glob(f"{package}_*.deb"))


def unpack(archive: Path, root: Path) -> None:
    subprocess.run(["dpkg", "-x", archive, root], check=True)


def unpack_with_dependencies(packages: list[str], root: Path) -> None:
    """Unpacks them with all that they need, down to the C library."""
    if (root / "ready").exists():
        return
    prepare_apt()
    apt_get("install", "-y", "--download-only", "--no-install-recommends", "-t", BACKPORTS, *packages)
    for archive in ARCHIVES.glob("*.deb"):
        unpack(archive, root)
    (root / "ready").touch()
