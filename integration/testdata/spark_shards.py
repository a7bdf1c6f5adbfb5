"""Has Spark write shards of urls.txt, or read back what the job and one process kept of them."""

import pathlib
import sys

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
urls = pathlib.Path("urls.txt").read_text().split("\n")
if sys.argv[1] == "write":
    rows = [(i, url, {"tags": ["a"] * (i % 3)} if i % 5 else None, i % 2) for i, url in enumerate(urls)]
    frame = spark.createDataFrame(rows, "id long, url string, more struct<tags: array<string>>, half int")
    frame.repartition(3).write.partitionBy("half").parquet("shards")
else:
    shards, by_spark, alone = (spark.read.parquet(name) for name in ["shards", "by-spark", "alone"])
    kept = pathlib.Path("lines/urls.txt").read_text().splitlines()
    assert 0 < len(kept) < len(urls)
    allowed = set(kept)
    want = [row for row in shards.orderBy("id").collect() if row.url in allowed]
    assert [row.url for row in want] == kept
    assert by_spark.schema == shards.schema
    assert by_spark.orderBy("id").collect() == alone.orderBy("id").collect() == want
    assert by_spark.where("id > 100").count() == sum(row.id > 100 for row in want)  # by the page index
