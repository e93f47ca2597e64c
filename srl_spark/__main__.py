from srl_spark.cli import main

main()
