package skein.integration.history;

import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Draws statements on the table of a [Layout]. What each does is the same in whatever order a
/// database visits the rows.
final class Statements {
  static final String CHECKSUM =
      """
      SELECT count(*), sum(id * (day + 1)), sum(n * id), sum(price * (id % 7)), count(note),
             sum(length(note) * id)
      FROM t
      """;

  /// Small writes name keys below this, so they often meet.
  private static final int HOT_IDS = 40;

  private static final int BULK_ROWS = 30_000;

  private final Random random;

  /// Rows are loaded, and keys moved, to ids from here on.
  private long freeId = HOT_IDS;

  Statements(Random random) {
    this.random = random;
  }

  /// Enough rows that every shard stores them as a part.
  String bulkInsert() {
    freeId += BULK_ROWS;
    return """
    INSERT INTO t SELECT g, g %% 10, nullif(g * 7 %% 100, 50), g %% 1000 * 0.25, 'n' || g %% 30
    FROM generate_series(%d::bigint, %d) g
    """
        .formatted(freeId - BULK_ROWS, freeId - 1);
  }

  String write() {
    String returning = oneOf("", "", " RETURNING t.id, t.day, t.n, t.note");
    return switch (random.nextInt(13)) {
      case 0, 1 -> "INSERT INTO t VALUES " + rows() + returning;
      case 2 -> "INSERT INTO t VALUES " + rows() + " ON CONFLICT DO NOTHING" + returning;
      case 3 ->
          "INSERT INTO t VALUES %s ON CONFLICT (id, day) DO UPDATE SET n = t.n + 1, note = excluded.note%s%s"
              .formatted(rows(), oneOf("", " WHERE excluded.n > t.n"), returning);
      case 4, 5 -> "UPDATE t SET " + assignment() + " WHERE " + condition() + returning;
      case 6 -> "DELETE FROM t WHERE " + condition() + " AND id % 3 <> 1" + returning;
      case 7 ->
          "UPDATE t SET id = %d, day = %d WHERE id = %d AND day = %d%s"
              .formatted(hotId(), random.nextInt(10), hotId(), day(), returning);
      case 8 -> {
        freeId += HOT_IDS;
        yield "UPDATE t SET id = id + %d, day = (day + 3) %% 10 WHERE id < %d%s"
            .formatted(freeId - HOT_IDS, hotId() / 4, returning);
      }
      case 9 ->
          """
          UPDATE t SET price = s.total %% 1000
          FROM (SELECT n, sum(id) AS total FROM t WHERE %s GROUP BY n) s WHERE s.n = t.id%s
          """
              .formatted(condition(), returning);
      case 10 ->
          "DELETE FROM t USING t o WHERE t.id = o.n AND t.day = o.day AND o.id < %d%s"
              .formatted(hotId(), returning);
      case 11 ->
          """
          MERGE INTO t USING (VALUES %s) s (id, day, n, price, note) ON t.id = s.id AND t.day = s.day
          WHEN MATCHED AND s.n < t.n THEN DELETE
          WHEN MATCHED THEN UPDATE SET note = s.note
          WHEN NOT MATCHED AND s.day <> 3 THEN INSERT (id, day, price) VALUES (s.id, s.day, s.price)
          """
              .formatted(rows());
      default ->
          """
          WITH gone AS (DELETE FROM t WHERE id = %d RETURNING day, n)
          SELECT count(*), sum(n), (SELECT count(*) FROM t WHERE id < %d) FROM gone
          """
              .formatted(hotId(), HOT_IDS);
    };
  }

  String read() {
    return switch (random.nextInt(4)) {
      case 0 -> CHECKSUM;
      case 1 ->
          "SELECT count(*), sum(b.id) FROM t a JOIN t b ON b.id = a.n WHERE a.id < " + hotId();
      case 2 ->
          "SELECT id, day, n, price, note FROM t WHERE %s ORDER BY id, day LIMIT 20%s"
              .formatted(condition(), oneOf("", " FOR UPDATE"));
      default -> "SELECT count(*), sum(id), min(note), max(price) FROM t WHERE " + condition();
    };
  }

  String schemaChange() {
    return oneOf(
        "CREATE INDEX by_n ON t (n)",
        "CREATE INDEX by_n ON t USING hash (n)",
        "CREATE INDEX by_note ON t (note, price)",
        "CREATE INDEX by_note ON t (price)",
        "DROP INDEX " + oneOf("by_n", "by_note"),
        "ALTER TABLE t ALTER price TYPE numeric(%d, 2)".formatted(random.nextInt(12, 25)),
        "ALTER TABLE t DROP note, ADD note text" + oneOf("", " DEFAULT 'n3'"),
        "ALTER TABLE t ALTER n " + oneOf("SET", "DROP", "DROP") + " NOT NULL");
  }

  /// A statement of Skein's that must change no answer.
  String chore() {
    return oneOf(
        "VACUUM t",
        "VACUUM FULL t",
        "CHECKPOINT",
        "ANALYZE t",
        "ALTER TABLE t SET TABLESPACE cold",
        "ALTER TABLE t SET TABLESPACE pg_default",
        "ALTER TABLE t SET DISTRIBUTED " + oneOf("BY (id)", "BY (day, id)"),
        "SET enable_seqscan = " + oneOf("off", "off", "on"),
        "SET batch_rows = " + oneOf("100", "2048"));
  }

  private String rows() {
    return Stream.generate(this::row).limit(random.nextInt(1, 6)).collect(Collectors.joining(", "));
  }

  private String row() {
    return "(%d, %d, %s, %d.5, %s)"
        .formatted(
            hotId(),
            day(),
            random.nextInt(10) == 0 ? "NULL::int" : random.nextInt(122),
            random.nextInt(250),
            note());
  }

  private String assignment() {
    return oneOf(
        "n = n + " + random.nextInt(-9, 9),
        "n = DEFAULT, price = NULL",
        "note = " + note(),
        "price = n, note = left(note || 'x', 9)");
  }

  private String condition() {
    return switch (random.nextInt(5)) {
      case 0 -> "(" + comparison() + " OR " + comparison() + ")";
      case 1 -> comparison() + " AND " + oneOf(comparison(), "day = " + day(), "day > " + day());
      default -> comparison();
    };
  }

  private String comparison() {
    long id = random.nextLong(freeId);
    return oneOf(
        "id = " + hotId(),
        "id = " + id,
        "id IN (%d, %d, %d)".formatted(hotId(), hotId(), id),
        "id < " + hotId(),
        "id BETWEEN %d AND %d".formatted(id, id + random.nextInt(500)),
        "n = " + random.nextInt(100),
        "n > " + random.nextInt(95, 110),
        "n IS NULL",
        "price = " + random.nextInt(250) + ".5",
        "note = " + note());
  }

  private int hotId() {
    return random.nextInt(HOT_IDS);
  }

  private int day() {
    return 3 * random.nextInt(4);
  }

  private String note() {
    return oneOf("NULL::text", "''", "'é'", "'n" + random.nextInt(30) + "'");
  }

  private String oneOf(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
