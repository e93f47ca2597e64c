"""Pack srl-spark and what labelling imports into one archive, for `spark-submit --archives`. `make dist` runs this.

The versions are those of the running environment, so driver and executors agree. The archive holds neither pyspark,
which Spark gives its workers, nor an interpreter: `bin/python` calls the node's Python of the same minor version.
"""

import subprocess
import sys
import tarfile
import tempfile
import tomllib
from importlib.metadata import distributions
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
ARCHIVE = CHECKOUT / "dist" / "srl-spark-env.tar.gz"
LAUNCHER = f"""#!/bin/sh
PYTHONPATH="$(cd "$(dirname "$0")/../lib" && pwd)${{PYTHONPATH:+:$PYTHONPATH}}"
export PYTHONPATH
exec python{sys.version_info.major}.{sys.version_info.minor} -s "$@"
"""


def main() -> None:
    dependencies = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["dependencies"]
    with tempfile.TemporaryDirectory() as scratch:
        lib, launcher, pins = (Path(scratch, name) for name in ("lib", "python", "pins.txt"))
        pins.write_text("\n".join(f"{found.name}=={found.version}" for found in distributions()))
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", str(lib)]
        wanted = [name for name in dependencies if not name.startswith("pyspark")]
        subprocess.run([*install, "--constraint", str(pins), *wanted], check=True)
        subprocess.run([*install, "--upgrade", "--no-deps", str(CHECKOUT)], check=True)
        launcher.write_text(LAUNCHER)
        launcher.chmod(0o755)
        ARCHIVE.parent.mkdir(exist_ok=True)
        with tarfile.open(ARCHIVE, "w:gz", compresslevel=1) as archive:
            archive.add(lib, "lib")
            archive.add(launcher, "bin/python")
    print(f"{ARCHIVE}: {ARCHIVE.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
