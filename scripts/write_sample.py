"""Write each text file in samples/ as a Parquet file, one row a line, into the given folder. `make run` runs this."""

import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

SAMPLES = Path(__file__).resolve().parents[1] / "samples"


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for path in SAMPLES.glob("*.txt"):
        texts = path.read_text(encoding="utf-8").splitlines()
        ids = [f"{path.stem}-{number}" for number in range(1, len(texts) + 1)]
        pq.write_table(pa.table({"id": ids, "text": texts}), folder / f"{path.stem}.parquet")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
