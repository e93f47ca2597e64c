"""spark-submit jobs/evaluate.py --model en|zh|DIR --gold PATH --gold-format NAME [--report FILE.json]"""

import sys

from srl_spark.cli import main

if __name__ == "__main__":
    main(["evaluate", *sys.argv[1:]])
