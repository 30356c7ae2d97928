package skein.sql.define;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Ordering;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import skein.core.catalog.PartitionBound;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;
import skein.core.value.Datum;
import skein.engine.text.ValueText;
import skein.sql.parser.SqlText;
import skein.sql.syntax.Bound;
import skein.sql.syntax.Expression;
import skein.sql.syntax.TypeName;

/// Works out ranges from Greenplum's START, END and EVERY.
final class ClassicRanges {
  private final Workspace workspace;
  private final Bounds bounds;
  private final SqlType type;

  /// Where the ranges of the partitions, old and new, are known to start and to end.
  private final NavigableSet<Datum> starts;

  private final NavigableSet<Datum> ends;

  /// @param added the bounds of all partitions that are being added together
  ClassicRanges(Workspace workspace, Table parent, List<Bound> added) {
    this.workspace = workspace;
    this.bounds = new Bounds(workspace, parent);
    this.type = bounds.key().type();
    this.starts = new TreeSet<>(bounds.order());
    this.ends = new TreeSet<>(bounds.order());
    for (Table sibling : workspace.partitions(parent)) {
      if (Partitions.boundOf(sibling) instanceof PartitionBound.Range range) {
        note(range);
      }
    }
    for (Bound.Steps steps : Iterables.filter(added, Bound.Steps.class)) {
      bounds.requireRanges();
      note(written(steps));
    }
  }

  private void note(PartitionBound.Range range) {
    Stream.ofNullable(range.from()).forEach(starts::add);
    Stream.ofNullable(range.to()).forEach(ends::add);
  }

  /// The bounds of the one or more partitions that an entry stands for.
  List<PartitionBound> expand(Bound bound) {
    if (!(bound instanceof Bound.Steps steps)) {
      return List.of(bounds.evaluate(bound));
    }
    PartitionBound.Range written = written(steps);
    Datum from = written.from() != null ? written.from() : ends.lower(requireNonNull(written.to()));
    Datum to = written.to() != null ? written.to() : starts.higher(requireNonNull(from));
    if (steps.every() == null) {
      return List.of(bounds.range(from, to));
    }
    if (written.from() == null || written.to() == null) {
      throw SqlError.of(SqlState.INVALID_TABLE_DEFINITION, "EVERY clause requires START and END")
          .at(steps.at());
    }
    return cut(written.from(), written.to(), steps.every());
  }

  private List<PartitionBound> cut(Datum from, Datum to, Expression every) {
    var ranges = new ArrayList<PartitionBound>();
    for (Datum start = from; bounds.order().compare(start, to) < 0; ) {
      Datum next = sum(start, every, to);
      if (bounds.order().compare(next, start) <= 0) {
        throw SqlError.of(SqlState.INVALID_TABLE_DEFINITION, "EVERY must be greater than zero")
            .at(every.at());
      }
      ranges.add(new PartitionBound.Range(start, next));
      ClassicPartitions.checkCount(ranges.size());
      start = next;
    }
    return ranges;
  }

  /// `value + step`, but no more than `limit`.
  private Datum sum(Datum value, Expression step, Datum limit) {
    try {
      return Ordering.from(bounds.order()).min(sum(value, step), limit);
    } catch (SqlError error) {
      if (error.state() == SqlState.NUMERIC_VALUE_OUT_OF_RANGE) {
        return limit;
      }
      throw error;
    }
  }

  private Datum sum(Datum value, Expression step) {
    String text = ValueText.format(type, value, workspace.original().settings().zone());
    var typed =
        new Expression.Conversion(
            new Expression.StringLiteral(text, step.at()),
            new TypeName(type.kind().sqlName(), List.of(), List.of(), step.at()),
            step.at());
    boolean isQuotedInterval =
        step instanceof Expression.StringLiteral && type.kind() == TypeKind.DATE;
    Expression amount =
        isQuotedInterval
            ? new Expression.Conversion(
                step, new TypeName("interval", List.of(), List.of(), step.at()), step.at())
            : step;
    return bounds.end(new Expression.Operation("+", List.of(typed, amount), step.at()));
  }

  /// The ends that were written, as a range that includes its start and not its end.
  private PartitionBound.Range written(Bound.Steps steps) {
    Bound.End start = steps.start();
    Bound.End end = steps.end();
    return bounds.range(
        start == null ? null : value(start, !start.isInclusive()),
        end == null ? null : value(end, end.isInclusive()));
  }

  private Datum value(Bound.End end, boolean takesNext) {
    Datum value = bounds.end(end.value());
    if (!takesNext) {
      return value;
    }
    String unit =
        switch (type.kind()) {
          case SMALLINT, INTEGER, BIGINT, DATE -> "1";
          case NUMERIC -> BigDecimal.ONE.movePointLeft(type.scale()).toPlainString();
          case TIMESTAMP, TIMESTAMPTZ ->
              "interval '"
                  + BigDecimal.ONE
                      .movePointLeft(type.precision() == SqlType.UNLIMITED ? 6 : type.precision())
                      .toPlainString()
                  + " seconds'";
          default ->
              throw SqlError.unsupported("START EXCLUSIVE or END INCLUSIVE for type " + type)
                  .at(end.value().at());
        };
    return sum(value, SqlText.expression(unit));
  }
}
