"""Plain pyarrow.flight against the warehouse that SKEIN_PORT and SKEIN_PASSWORD name."""

import os
import unittest
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
from pyarrow import flight


class PyarrowTest(unittest.TestCase):
    def setUp(self) -> None:
        self.client = flight.connect(f"grpc://127.0.0.1:{os.environ['SKEIN_PORT']}")
        self.addCleanup(self.client.close)
        token = self.client.authenticate_basic_token("skein", os.environ["SKEIN_PASSWORD"])
        self.options = flight.FlightCallOptions(headers=[token], timeout=120)

    def query(self, sql: str) -> pa.Table:
        descriptor = flight.FlightDescriptor.for_command(sql)
        info = self.client.get_flight_info(descriptor, self.options)
        return self.client.do_get(info.endpoints[0].ticket, self.options).read_all()

    def upload(self, name: str, table: pa.Table) -> None:
        descriptor = flight.FlightDescriptor.for_path(name)
        writer, _ = self.client.do_put(descriptor, table.schema, self.options)
        with writer:
            writer.write_table(table, max_chunksize=1000)

    def test_values_keep_their_types(self) -> None:
        table = self.query(
            "SELECT 1 AS i, 2.50 AS n, 'é' AS t, DATE '2026-01-02' AS d,"
            " TIMESTAMPTZ '2026-01-02 03:04:05.000006+00' AS at, NULL::bigint AS x"
        )
        expected = {
            "i": 1,
            "n": Decimal("2.50"),
            "t": "é",
            "d": date(2026, 1, 2),
            "at": datetime(2026, 1, 2, 3, 4, 5, 6, UTC),
            "x": None,
        }
        self.assertEqual(table.to_pylist(), [expected])

    def test_an_upload_comes_back(self) -> None:
        self.query("CREATE TABLE readings (device bigint, reading float8, note text)")
        devices = range(10_000)
        table = pa.table(
            {
                "device": devices,
                "reading": [device / 4 for device in devices],
                "note": [None if device % 3 else f"note {device}" for device in devices],
            }
        )
        self.upload("readings", table)
        stored = self.query("SELECT * FROM readings ORDER BY device")
        self.assertEqual(stored.to_pydict(), table.to_pydict())

    def test_lists_are_arrays(self) -> None:
        self.query("CREATE TABLE lists (id int, tags text[], sizes int[], pair real[], doc jsonb)")
        table = pa.table(
            {
                "id": [1, 2, 3],
                "tags": pa.array([["a", None], [], None], pa.large_list(pa.string())),
                "sizes": [None, [1, -2], [None]],
                "pair": pa.array([[0.5, 1], None, [2, 3]], pa.list_(pa.float32(), 2)),
                "doc": ['{"a": [1]}', None, "null"],
            }
        )
        self.upload("lists", table)
        stored = self.query("SELECT * FROM lists ORDER BY id")
        self.assertEqual(stored.to_pydict(), table.to_pydict())

    def test_a_bad_upload_leaves_nothing(self) -> None:
        self.query("CREATE TABLE required (n bigint NOT NULL)")
        with self.assertRaisesRegex(pa.ArrowException, r"\[23502\]"):
            self.upload("required", pa.table({"n": [*range(5000), None]}))
        self.assertEqual(self.query("SELECT count(*) AS n FROM required")["n"].to_pylist(), [0])

    def test_an_error_has_its_sqlstate(self) -> None:
        with self.assertRaisesRegex(pa.ArrowException, r"\[42P01\]"):
            self.query("SELECT * FROM missing")

    def test_a_password_is_needed(self) -> None:
        with self.assertRaises(flight.FlightUnauthenticatedError):
            self.client.authenticate_basic_token("skein", "wrong")
        with self.assertRaises(flight.FlightUnauthenticatedError):
            self.client.get_flight_info(flight.FlightDescriptor.for_command("SELECT 1"))


if __name__ == "__main__":
    unittest.main()
