"""spark-submit jobs/annotate.py --input PATH --output DIR; see --help and docs/nightly.md."""

import sys

from srl_spark.cli import main

if __name__ == "__main__":
    main(["annotate", *sys.argv[1:]])
