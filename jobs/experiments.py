"""spark-submit jobs/experiments.py [--config conf/experiments/aziz-ewt.toml ...] [--output DIR]"""

import sys

from srl_spark.cli import main

if __name__ == "__main__":
    main(["experiments", *sys.argv[1:]])
