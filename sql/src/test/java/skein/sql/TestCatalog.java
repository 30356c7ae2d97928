package skein.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import skein.core.catalog.Catalog;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Relation;
import skein.core.catalog.TableStatistics;
import skein.core.settings.Settings;
import skein.core.type.SqlType;
import skein.sql.command.Command;
import skein.sql.command.DdlStep;
import skein.sql.command.Description;
import skein.sql.command.Environment;
import skein.sql.command.Field;
import skein.sql.command.Parameter;
import skein.sql.command.SystemView;

/// A catalog and a session that definitions and SET are applied to, as the coordinator would.
public final class TestCatalog {
  private static final SystemView NODES =
      new SystemView(new QualifiedName("skein", "nodes"), List.of(new Field("name", SqlType.TEXT)));

  private final AtomicLong ids = new AtomicLong();
  private Catalog catalog = new Catalog(0, List.of("public"), List.of(), List.of());
  private Settings settings = Settings.DEFAULT;

  /// One with the tables of `schema.sql`.
  public static TestCatalog withSchema() {
    var catalog = new TestCatalog();
    catalog.run(resource("schema.sql"));
    return catalog;
  }

  static String resource(String name) {
    try {
      return Resources.toString(Resources.getResource(TestCatalog.class, name), UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  public Environment environment() {
    return new Environment(
        catalog,
        settings,
        List.of(NODES),
        _ -> TableStatistics.EMPTY,
        1,
        1,
        ids::incrementAndGet,
        0);
  }

  public Relation relation(String name) {
    return requireNonNull(catalog.relation(new QualifiedName("public", name)));
  }

  public Description describe(String sql) {
    return SqlCompiler.describe(SqlCompiler.parse(sql), environment());
  }

  public Command compile(String sql, Parameter... parameters) {
    return SqlCompiler.compile(SqlCompiler.parse(sql), List.of(parameters), environment());
  }

  /// Applies a script of definitions and settings.
  public void run(String script) {
    for (ParsedStatement statement : SqlCompiler.parseScript(script)) {
      switch (SqlCompiler.compile(statement, List.of(), environment())) {
        case Command.Define define -> {
          for (DdlStep.Change step : Iterables.filter(define.steps(), DdlStep.Change.class)) {
            catalog = step.change().applyTo(catalog, catalog.version() + 1);
          }
        }
        case Command.Configure configure -> settings = configure.change().apply(settings);
        case Command other -> throw new IllegalArgumentException("cannot apply " + other);
      }
    }
  }
}
