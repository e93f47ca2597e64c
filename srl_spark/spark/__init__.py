"""Everything that needs pyspark."""
