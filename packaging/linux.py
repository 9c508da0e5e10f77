"""The Linux installers: a Debian package and a portable archive."""

import platform
import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

import qt_libraries
from dev_environment import SetupError, run_step, say
from frozen_layout import CONSOLE, ICONS, NOTICES, ROOT, WINDOW

FILES = Path(__file__).resolve().parent / "linux"
LARGEST_PACKAGE = 120_000_000
ICON_SIZES = (16, 24, 32, 48, 64, 128, 256, 512)
# Beyond what Qt needs in a checkout: what Python and the Wayland plugin link to, and the roots for HTTPS.
_ALSO_NEEDED = "ca-certificates libstdc++6 libuuid1 libwayland-client0 libwayland-cursor0 libxcb-xkb1 libzstd1 zlib1g"


def dependencies() -> list[str]:
    qt = (need.apt for need in qt_libraries.OFFSCREEN + qt_libraries.XCB)
    # The bundled Python may use anything in the C library that it was built against.
    return [f"libc6 (>= {platform.libc_ver()[1]})", *sorted({*qt, *_ALSO_NEEDED.split()})]


def debian_version(version: str) -> str:
    """Debian sorts 1.0rc1 after 1.0, and 1.0~rc1 before it."""
    return re.sub(r"(?<=\d)(a|b|rc)(?=\d)", r"~\1", version).replace(".dev", "~~dev")


def _lay_out(payload: Path, root: Path, icons: Path) -> None:
    shutil.copytree(payload, root / "usr/lib/toolsift", symlinks=True)
    shared = {
        "applications/toolsift.desktop": FILES / "toolsift.desktop",
        "mime/packages/toolsift.xml": FILES / "toolsift.xml",
        "doc/toolsift/copyright": ROOT / "LICENSE",
        "icons/hicolor/scalable/apps/toolsift.svg": ROOT / "resources/icons/toolsift.svg",
        **{f"icons/hicolor/{size}x{size}/apps/toolsift.png": icons / f"toolsift-{size}.png" for size in ICON_SIZES},
    }
    for name, source in shared.items():
        target = root / "usr/share" / name
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
    (root / "usr/bin").mkdir()
    for name in (CONSOLE, WINDOW):
        (root / "usr/bin" / name).symlink_to(f"../lib/toolsift/{name}")
    for name, place in ((NOTICES, NOTICES), ("manual", "_internal/toolsift/_resources/docs")):
        (root / "usr/share/doc/toolsift" / name).symlink_to(f"../../../lib/toolsift/{place}")


def _public_mode(mode: int) -> int:
    """Whatever the builder's umask, everyone may read and only the owner may write."""
    return 0o755 if mode & 0o100 else 0o644


def build_package(payload: Path, out: Path, version: str, icons: Path = ICONS) -> Path:
    """The package needs no scripts: dpkg's triggers refresh the menu, the icons and the file types."""
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    # No tilde in the name, which release pages would rewrite.
    target = out / f"toolsift_{version}_{architecture}.deb"
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        _lay_out(payload, root, icons)
        template = (FILES / "control").read_text(encoding="utf-8")
        control = template.format(
            version=debian_version(version),
            architecture=architecture,
            size=sum(path.lstat().st_size for path in root.rglob("*")) // 1024,
            depends=", ".join(dependencies()),
        )
        (root / "DEBIAN").mkdir()
        (root / "DEBIAN/control").write_text(control, encoding="utf-8")
        for path in (root, *root.rglob("*")):
            if not path.is_symlink():
                path.chmod(_public_mode(path.stat().st_mode))
        run_step(["dpkg-deb", "--root-owner-group", "-Zzstd", "--build", root, target], "Could not build the package.")
    size = target.stat().st_size
    if size > LARGEST_PACKAGE:
        raise SetupError(f"{target.name} is {size / 1e6:.0f} MB, over the limit of {LARGEST_PACKAGE / 1e6:.0f} MB.")
    return target


def _anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = "root"
    member.mode = _public_mode(member.mode)
    return member


def build_archive(payload: Path, out: Path, version: str) -> Path:
    target = out / f"toolsift-{version}-linux-{platform.machine()}.tar.gz"
    with tarfile.open(target, "w:gz", compresslevel=6) as archive:
        archive.add(payload, f"toolsift-{version}", filter=_anonymous)
    return target


def build(payload: Path, out: Path, version: str) -> list[Path]:
    if not shutil.which("dpkg-deb"):
        say("This system has no dpkg-deb, so only the portable archive is built.")
        return [build_archive(payload, out, version)]
    return [build_package(payload, out, version), build_archive(payload, out, version)]
