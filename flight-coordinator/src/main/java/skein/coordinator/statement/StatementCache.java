package skein.coordinator.statement;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import org.jspecify.annotations.Nullable;
import skein.core.settings.Settings;
import skein.sql.ParsedStatement;
import skein.sql.PlanCache;
import skein.sql.SqlCompiler;
import skein.sql.command.Description;
import skein.sql.command.Environment;

/// Remembers short statements by their text, for all sessions. Drivers prepare a statement each
/// time that they run it, and describing its parameters takes a binding that no cached plan spares.
final class StatementCache {
  private static final int MAX_SQL_CHARS = 2_000;
  private static final int MAX_TOTAL_CHARS = 200_000;
  private static final int OVERHEAD_CHARS = 100;

  /// A statement's columns and parameters, with all that they rest on.
  private record Described(long catalogVersion, Settings settings, Description description) {}

  static final class Entry {
    private final ParsedStatement parsed;
    private volatile @Nullable Described last;

    private Entry(ParsedStatement parsed) {
      this.parsed = parsed;
    }

    ParsedStatement parsed() {
      return parsed;
    }

    Description describe(Environment environment) {
      long version = environment.catalog().version();
      Described known = last;
      if (known == null
          || known.catalogVersion() != version
          || !known.settings().equals(environment.settings())) {
        known =
            new Described(
                version, environment.settings(), SqlCompiler.describe(parsed, environment));
        last = known;
      }
      return known.description();
    }
  }

  private final PlanCache plans = new PlanCache();
  private final Cache<String, Entry> entries =
      CacheBuilder.newBuilder()
          .maximumWeight(MAX_TOTAL_CHARS)
          .weigher((String sql, Entry _) -> sql.length() + OVERHEAD_CHARS)
          .build();

  Entry get(String sql) {
    Entry entry = entries.getIfPresent(sql);
    if (entry == null) {
      entry = new Entry(plans.parse(sql));
      if (sql.length() <= MAX_SQL_CHARS) {
        entries.put(sql, entry);
      }
    }
    return entry;
  }
}
