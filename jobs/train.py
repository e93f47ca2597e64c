"""spark-submit jobs/train.py --config conf/models/en.toml --output DIR"""

import sys

from srl_spark.cli import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])
