"""Build the Blender extension: one zip for each platform and Python. Needs only Python 3.11 or later and pip."""

import argparse
import base64
import hashlib
import io
import json
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
PINS = tomllib.loads((ROOT / "wheels.toml").read_text("utf-8"))

# For each Python: the first Blender that has it, and the first that no longer does.
# Linux distributions build any Blender with their own Python, which is the only source of 3.14.
BLENDERS = {"3.11": ("4.5.0", "5.1.0"), "3.13": ("5.1.0", None), "3.14": ("4.5.0", None)}
# For each platform: the wheel tags that it accepts, and its Pythons. Blender 5 dropped Intel Macs.
PLATFORMS = {
    "linux-x64": (
        ["manylinux_2_28_x86_64", "manylinux_2_27_x86_64", "manylinux2014_x86_64"],
        [*BLENDERS],
    ),
    "windows-x64": (["win_amd64"], ["3.11", "3.13"]),
    "macos-arm64": (["macosx_13_0_arm64"], ["3.11", "3.13"]),
    "macos-x64": (["macosx_13_0_x86_64"], ["3.11"]),
}
LARGEST_MB = 200

Files = dict[str, bytes]


def files_under(folder: Path, prefix: str = "") -> Files:
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    kept = (
        path
        for path in paths
        if not any(part == "__pycache__" or part[0] == "." for part in path.parts)
    )
    return {prefix + path.as_posix(): (folder / path).read_bytes() for path in kept}


def zipped(files: Files) -> bytes:
    """Equal files give equal bytes: no dates are stored."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(
                entry,
                content,
                zipfile.ZIP_STORED if name.endswith(".whl") else zipfile.ZIP_DEFLATED,
            )
    return buffer.getvalue()


def record(files: Files) -> str:
    def digest(content: bytes) -> str:
        return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")

    return "".join(
        f"{name},sha256={digest(content)},{len(content)}\n" for name, content in files.items()
    )


def core_wheel(package: Path = ROOT / "core" / "gaze_core") -> Files:
    """Blender does not unpack a version that it has seen before, so the version follows the content."""
    files = files_under(package, "gaze_core/")
    version = f"{PROJECT['version']}+g{hashlib.sha256(record(files).encode()).hexdigest()[:12]}"
    info = f"gaze_core-{version}.dist-info"
    metadata = f"Metadata-Version: 2.4\nName: gaze-core\nVersion: {version}\nLicense-Expression: {PROJECT['license']}\n"
    files[f"{info}/METADATA"] = metadata.encode()
    files[f"{info}/WHEEL"] = (
        b"Wheel-Version: 1.0\nGenerator: build.py\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    )
    files[f"{info}/RECORD"] = f"{record(files)}{info}/RECORD,,\n".encode()
    return {f"wheels/gaze_core-{version}-py3-none-any.whl": zipped(files)}


def library_wheels(platform: str, python: str) -> Files:
    pins = [f"{name}=={version}" for name, version in (PINS["all"] | PINS[python]).items()]
    tags = [f"--platform={tag}" for tag in PLATFORMS[platform][0]]
    with tempfile.TemporaryDirectory() as folder:
        options = [
            "--quiet",
            "--no-deps",
            "--only-binary=:all:",
            f"--python-version={python}",
            f"--dest={folder}",
        ]
        pip = subprocess.run(
            [sys.executable, "-m", "pip", "download", *options, *tags, *pins], capture_output=True
        )
        if pip.returncode:
            sys.exit(
                f"pip could not fetch the wheels for {platform}:\n{pip.stderr.decode(errors='replace')}"
            )
        return files_under(Path(folder), "wheels/")


def manifest(platform: str, first: str, beyond: str | None, wheels: Files) -> bytes:
    entries = {
        "schema_version": "1.0.0",
        "id": "gaze_placement",
        "version": PROJECT["version"],
        "name": "Gaze Placement",
        "tagline": "Hang paintings or ads where visitors will look",
        "maintainer": "The Gaze Placement project",
        "type": "add-on",
        "tags": ["3D View", "Game Engine", "Scene"],
        "blender_version_min": first,
        "blender_version_max": beyond,
        "license": [f"SPDX:{PROJECT['license']}"],
        "platforms": [platform],
        "wheels": [f"./{name}" for name in wheels],
        "permissions.files": "Read images, briefs and logs; write reports and exports",
    }
    # JSON's strings and lists of strings are TOML's too.
    return "".join(
        f"{key} = {json.dumps(value)}\n" for key, value in entries.items() if value
    ).encode()


def build(platform: str, python: str, out: Path, min_blender: str | None = None) -> Path:
    first, beyond = BLENDERS[python]
    wheels = core_wheel() | library_wheels(platform, python)
    files = {"blender_manifest.toml": manifest(platform, min_blender or first, beyond, wheels)}
    files |= (
        {"LICENSE": (ROOT / "LICENSE").read_bytes()}
        | files_under(ROOT / "gaze_placement_addon")
        | wheels
    )
    content = zipped(files)
    blender = "test" if min_blender else f"blender{first.removesuffix('.0')}"
    path = (
        out
        / f"gaze_placement-{PROJECT['version']}-{blender}-py{python.replace('.', '')}-{platform}.zip"
    )
    if len(content) > LARGEST_MB * 1e6:
        sys.exit(
            f"{path.name} would be over Blender's limit of {LARGEST_MB} MB: pin smaller wheels."
        )
    out.mkdir(parents=True, exist_ok=True)
    path.with_suffix(".part").write_bytes(content)
    return path.with_suffix(".part").replace(path)


def blender_version(text: str) -> str:
    return ".".join(str(int(number)) for number in [*text.split("."), "0", "0"][:3])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--platform", action="append", choices=PLATFORMS, help="may be repeated (default: all)"
    )
    parser.add_argument(
        "--python", action="append", choices=BLENDERS, help="Blender's Python (default: all)"
    )
    parser.add_argument(
        "--out", type=Path, default=ROOT / "dist", help="folder for the zips (default: dist)"
    )
    parser.add_argument(
        "--min-blender",
        type=blender_version,
        help="make a test build for an older Blender, e.g. 4.3",
    )
    args = parser.parse_args()
    targets = [
        (name, python) for name in args.platform or PLATFORMS for python in PLATFORMS[name][1]
    ]
    targets = [(name, python) for name, python in targets if python in (args.python or BLENDERS)]
    if not targets:
        parser.error("Blender has no build for that platform with that Python: leave out --python.")
    for platform, python in targets:
        path = build(platform, python, args.out, args.min_blender)
        print(f"{path}  {path.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
