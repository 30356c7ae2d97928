package skein.integration.bench.crash;

import java.util.List;
import java.util.Random;
import skein.integration.harness.FlightSession;

/// Runs statements that move rows about and change none.
record Caretaker(Random random) implements Job {
  private static final List<String> TABLES = List.of("accounts", "transfers", "tellers");
  private static final List<String> CHORES =
      List.of(
          "CHECKPOINT",
          "VACUUM %s",
          "VACUUM FULL %s",
          "ANALYZE %s",
          "ALTER TABLE %s SET WITH (reorganize = true)",
          "CREATE INDEX IF NOT EXISTS %s_by_hash ON %s USING hash (id)",
          "DROP INDEX IF EXISTS %s_by_hash",
          "ALTER TABLE %s SET TABLESPACE " + Bank.COLD_TABLESPACE,
          "ALTER TABLE %s SET TABLESPACE pg_default");

  @Override
  public void runOnce(FlightSession session) {
    String table = TABLES.get(random.nextInt(TABLES.size()));
    session.execute(CHORES.get(random.nextInt(CHORES.size())).replace("%s", table));
  }
}
