"""Filters Parquet that pyarrow and DuckDB wrote, and reads the result back with both.

Usage: parquet_test.py ROBOTSVM, in an empty folder.
"""

import datetime
import decimal
import pathlib
import random
import subprocess
import sys
import uuid

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

ROWS = 6000
rnd = random.Random(1)


def url(i):
    if i % 97 == 5:
        return None
    shut = rnd.random() < 0.3 or 2000 <= i < 3000  # a whole row group goes
    return f"https://h.example/{'private' if shut else 'open'}/{i}"


def column(make, kind):
    return pa.array([None if rnd.random() < 0.1 else make(i) for i in range(ROWS)], kind)


def ints(n):
    return [None if rnd.random() < 0.1 else rnd.randrange(99) for _ in range(rnd.randrange(n))]


urls = [url(i) for i in range(ROWS)]
epoch = datetime.datetime(2020, 1, 1, tzinfo=datetime.UTC)
point = pa.struct([("x", pa.float32()), ("tags", pa.list_(pa.string()))])
table = pa.table(
    {
        "id": pa.array(range(ROWS)),
        "URL": pa.array(urls),
        "metadata": pa.array([u and {"url": u, "n": 1} for u in urls]),
        "text": column(lambda i: rnd.randbytes(rnd.randrange(900)).hex() + "é", pa.string()),
        "large": column(lambda i: "x" * (i % 5), pa.large_string()),
        "bytes": column(lambda i: rnd.randbytes(i % 9), pa.binary()),
        "fixed": column(lambda i: rnd.randbytes(5), pa.binary(5)),
        "flag": column(lambda i: rnd.random() < 0.5, pa.bool_()),
        "i8": column(lambda i: i % 256 - 128, pa.int8()),
        "u32": column(lambda i: rnd.getrandbits(32), pa.uint32()),
        "u64": column(lambda i: rnd.getrandbits(64), pa.uint64()),
        "half": column(lambda i: float(i % 64 - 32), pa.float32()).cast(pa.float16()),
        "double": column(lambda i: rnd.choice([rnd.random() - 0.5, float("inf"), -0.0]), pa.float64()),
        "small": column(lambda i: decimal.Decimal(i - 3000) / 100, pa.decimal128(7, 2)),
        "wide": column(lambda i: decimal.Decimal((i - 3000) * 10**20), pa.decimal128(30, 2)),
        "date": column(lambda i: datetime.date.fromordinal(718000 + i), pa.date32()),
        "time": column(lambda i: datetime.time(i % 24), pa.time64("us")),
        "local": column(lambda i: i * 1001 - 10**6, pa.timestamp("ns")),
        "zoned": column(lambda i: epoch + datetime.timedelta(i), pa.timestamp("ms", "Europe/Oslo")),
        "span": column(lambda i: i, pa.duration("s")),
        "uuid": column(lambda i: uuid.UUID(int=rnd.getrandbits(128)).bytes, pa.uuid()),
        "nothing": pa.nulls(ROWS),
        "category": column(lambda i: "abc"[i % 3], pa.string()).dictionary_encode(),
        "list": column(lambda i: ints(900 if i % 50 == 0 else 4), pa.list_(pa.int32())),
        "lists": column(lambda i: [ints(3) for _ in ints(3)], pa.list_(pa.list_(pa.int64()))),
        "flags": column(lambda i: [n and n > 50 for n in ints(9) if n != 0], pa.list_(pa.bool_())),
        "points": column(lambda i: [n and {"x": n, "tags": ["a"] * (n % 3)} or None for n in ints(4)], pa.list_(point)),
        "map": column(lambda i: [(str(k), v) for k, v in enumerate(ints(4))], pa.map_(pa.string(), pa.int32())),
    },
    metadata={"origin": "a test", "empty": ""},
)
required = pa.field("id", pa.int64(), nullable=False, metadata={"PARQUET:field_id": "7"})
table = table.cast(table.schema.set(0, required))

shards = pathlib.Path("shards")
shards.mkdir()
delta = {"id": "DELTA_BINARY_PACKED", "URL": "DELTA_BYTE_ARRAY", "text": "DELTA_LENGTH_BYTE_ARRAY", "double": "BYTE_STREAM_SPLIT"}
for name, options in {
    "default": {},
    "groups": {"row_group_size": 1000, "data_page_size": 2000, "compression": "zstd", "write_page_checksum": True},
    "v2": {"data_page_version": "2.0", "compression": "gzip", "write_page_index": True, "data_page_size": 5000},
    "delta": {"use_dictionary": False, "column_encoding": delta, "compression": "lz4"},
    "old": {"version": "1.0", "use_deprecated_int96_timestamps": True, "use_compliant_nested_type": False, "compression": "brotli"},
    "bare": {"store_schema": False, "compression": "none", "store_decimal_as_integer": True},
}.items():
    pq.write_table(table, shards / f"{name}.parquet", **options)
pq.write_table(table.slice(0, 0), shards / "empty.parquet")
pq.write_table(table.slice(2000, 1000), shards / "none.parquet")
for version in ["v1", "v2"]:
    duckdb.sql(  # pyarrow cannot read DuckDB's u32 in version 2
        f"""copy (select * replace (u32::ubigint as u32), interval (id) day as gap, '{{"a": 1}}'::json as doc from 'shards/bare.parquet')
        to 'shards/duckdb-{version}.parquet' (row_group_size 2048, parquet_version {version})"""
    )

pathlib.Path("h.example.txt").write_text("User-agent: *\nDisallow: /private\n")
for field in ["url", "metadata.url"]:
    command = [sys.argv[1], "filter", "--agent", "a", "--robots", "h.example.txt", "--field", field, "-o", field, shards]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr[-500:]
    for path in shards.iterdir():
        kept = pathlib.Path(field, path.name)
        before, after = pq.ParquetFile(path), pq.ParquetFile(kept, page_checksum_verification=True)
        assert before.schema.equals(after.schema), path
        assert before.schema_arrow.equals(after.schema_arrow, check_metadata=True), path
        assert before.metadata.metadata == after.metadata.metadata, path
        whole, got = before.read(), after.read()
        want = whole.filter(pa.array([u is not None and "/open/" in u for u in whole["URL"].to_pylist()], pa.bool_()))
        assert (got.num_rows > 0) == (path.stem not in ("empty", "none")), path
        for name in want.column_names:
            a, b = (t[name].cast(pa.string()) if name == "category" else t[name] for t in (want, got))
            assert a.equals(b), (path, name)
        if got.num_rows:
            assert before.metadata.row_group(0).column(0).compression == after.metadata.row_group(0).column(0).compression, path
        # Readers skip pages by their statistics, so wrong ones would lose rows.
        for test in [
            "true",
            "u64 > 9e18",
            "u32 < 2e9",
            "half < -30",
            "half > 30",
            "small < -29",
            "wide < 0",
            "text > 'f'",
            "local < '1970-01-01'",
        ]:
            query = "select count(*), sum(hash(t::varchar)) from '{}' t where URL like '%/open/%' and " + test
            assert duckdb.sql(query.format(path)).fetchall() == duckdb.sql(query.format(kept)).fetchall(), (path, test)
