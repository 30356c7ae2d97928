package skein.sql;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.settings.Settings;
import skein.core.type.SqlType;
import skein.sql.command.Command;
import skein.sql.command.Description;
import skein.sql.command.Environment;
import skein.sql.command.Parameter;
import skein.sql.parser.Shape;
import skein.sql.parser.SqlText;
import skein.sql.varying.Execution;

/// Spares a statement its parsing, binding and planning if one like it was compiled before, with
/// whatever literals and parameters. It serves one warehouse, and any number of threads.
public final class PlanCache {
  /// In the unit of [CachedPlan#weight].
  private static final long CAPACITY = 2_000_000;

  /// Plans for one key differ in what their constants decided, or in their estimates.
  private static final int MAX_PLANS_PER_KEY = 8;

  /// Picks up the changes of statistics that leave the estimates of scans alone.
  private static final Duration LIFETIME = Duration.ofMinutes(10);

  /// All that a plan depends on, but for the values that vary and for statistics.
  ///
  /// @param parameterTypes null for a parameter that is NULL
  private record Key(
      String shape,
      List<@Nullable SqlType> parameterTypes,
      long catalogVersion,
      String temporarySchema,
      Settings settings,
      int segmentCount,
      int shardCount) {
    static Key of(Shape shape, List<Parameter> parameters, Environment environment) {
      var types = new ArrayList<@Nullable SqlType>(parameters.size());
      parameters.forEach(sent -> types.add(sent.value() == null ? null : sent.type()));
      // A pattern, so that whoever adds to the environment has to decide about the key.
      return switch (environment) {
        case Environment(var catalog, var settings, _, _, int segments, int shards, _, _) ->
            new Key(
                shape.key(),
                types,
                catalog.version(),
                catalog.temporarySchema(),
                settings,
                segments,
                shards);
      };
    }
  }

  private final Cache<String, ParsedStatement.Outline> outlines =
      Caffeine.newBuilder()
          .maximumWeight(CAPACITY)
          .<String, ParsedStatement.Outline>weigher((shape, _) -> shape.length())
          .executor(Runnable::run)
          .build();
  private final Cache<Key, List<CachedPlan>> plans =
      Caffeine.newBuilder()
          .maximumWeight(CAPACITY)
          .<Key, List<CachedPlan>>weigher(
              (_, known) -> known.stream().mapToInt(CachedPlan::weight).sum())
          .expireAfterWrite(LIFETIME)
          .executor(Runnable::run)
          .build();
  private final LongAdder misses = new LongAdder();

  /// As [SqlCompiler#parse]. Describing and compiling the statement then use this cache.
  public ParsedStatement parse(String sql) {
    Shape shape = Shape.of(sql);
    if (shape == null) {
      return SqlCompiler.parse(sql);
    }
    ParsedStatement.Outline outline = outlines.getIfPresent(shape.key());
    if (outline == null) {
      outline = ParsedStatement.Outline.of(SqlText.statement(sql));
      outlines.put(shape.key(), outline);
    }
    return new ParsedStatement(outline, new Entry(shape));
  }

  /// How often a statement that could have been served had to be compiled.
  public long misses() {
    return misses.sum();
  }

  /// A statement's way to its plans. Where that gives null, the statement has to be compiled
  /// without the cache, which also reports any error in it.
  final class Entry {
    final Shape shape;

    private Entry(Shape shape) {
      this.shape = shape;
    }

    /// For a statement without parameters. A plan that is made now serves the execution to come.
    @Nullable Description description(Environment environment) {
      return serve(List.of(), environment, (plan, _) -> plan.description());
    }

    @Nullable Command command(List<Parameter> parameters, Environment environment) {
      return serve(parameters, environment, (plan, values) -> plan.bind(values, environment));
    }

    private <T> @Nullable T serve(
        List<Parameter> parameters,
        Environment environment,
        BiFunction<CachedPlan, Execution, @Nullable T> use) {
      Key key = Key.of(shape, parameters, environment);
      List<?> inputs = CachedPlan.inputs(shape, parameters, environment);
      for (CachedPlan plan :
          Objects.requireNonNullElse(plans.getIfPresent(key), List.<CachedPlan>of())) {
        Execution values = plan.recipe().follow(inputs);
        T served = values == null ? null : use.apply(plan, values);
        if (served != null) {
          return served;
        }
      }
      misses.increment();
      CachedPlan made = CachedPlan.compile(shape, parameters, environment);
      Execution values = made == null ? null : made.recipe().follow(inputs);
      if (made == null || values == null) {
        return null;
      }
      plans.asMap().merge(key, List.of(made), PlanCache::newestFirst);
      return use.apply(made, values);
    }
  }

  private static List<CachedPlan> newestFirst(List<CachedPlan> old, List<CachedPlan> added) {
    return Stream.concat(added.stream(), old.stream()).limit(MAX_PLANS_PER_KEY).toList();
  }
}
