package skein.sql.parser;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.sql.syntax.Bound;
import skein.sql.syntax.ClassicPartition;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Option;
import skein.sql.syntax.TableClause;

/// Builds partition keys and bounds, PostgreSQL's and Greenplum's, from their parse trees.
final class PartitionBuilder {
  private final ExpressionBuilder expressions;

  PartitionBuilder(ExpressionBuilder expressions) {
    this.expressions = expressions;
  }

  TableClause partitionBy(SqlParser.PartitionByContext by) {
    var levels = new ArrayList<>(List.of(level(by.partitionKey(), null)));
    for (var lower : by.subpartitionBy()) {
      levels.add(level(lower.partitionKey(), template(lower.classicPartitions())));
    }
    return new TableClause.PartitionBy(levels, classic(by.classicPartitions()), Tokens.at(by));
  }

  private TableClause.Level level(SqlParser.PartitionKeyContext key, @Nullable String templateSql) {
    List<Expression> keys = expressions.list(key.expressions());
    if (keys.size() > 1) {
      throw SqlError.unsupported("a partition key of more than one column").at(Tokens.at(key));
    }
    return new TableClause.Level(
        Names.of(key.identifier()),
        TableBuilder.column(keys.getFirst(), "a partition key"),
        templateSql);
  }

  static @Nullable String template(SqlParser.@Nullable ClassicPartitionsContext partitions) {
    return partitions == null ? null : Tokens.source(partitions);
  }

  Bound bound(SqlParser.PartitionBoundContext bound) {
    Position at = Tokens.at(bound);
    if (bound.DEFAULT() != null) {
      return new Bound.Default(at);
    }
    if (bound.optionList() != null) {
      List<Option> options = StatementBuilder.options(bound.optionList());
      return new Bound.Hashed(
          hashOption(options, "modulus", bound), hashOption(options, "remainder", bound), at);
    }
    return bound.listed != null
        ? new Bound.Listed(expressions.list(bound.listed), at)
        : new Bound.Range(expressions.list(bound.from), expressions.list(bound.to), at);
  }

  private static int hashOption(List<Option> options, String name, ParserRuleContext bound) {
    for (Option option : options) {
      Integer value = option.value() == null ? null : Ints.tryParse(option.value());
      if (options.size() == 2 && option.name().equals(name) && value != null && value >= 0) {
        return value;
      }
    }
    throw Tokens.syntaxError(
        "a hash partition takes WITH (MODULUS number, REMAINDER number)", bound.getStart());
  }

  List<ClassicPartition> classic(SqlParser.@Nullable ClassicPartitionsContext list) {
    return list == null
        ? List.of()
        : list.classicPartition().stream()
            .map(
                each ->
                    classic(
                        each.identifier(),
                        each.classicBound(),
                        each.classicRest(),
                        Tokens.at(each)))
            .toList();
  }

  /// @param bound null for the default partition
  ClassicPartition classic(
      SqlParser.@Nullable IdentifierContext name,
      SqlParser.@Nullable ClassicBoundContext bound,
      SqlParser.ClassicRestContext rest,
      Position at) {
    var clauses = new ArrayList<TableClause>();
    if (rest.optionList() != null) {
      clauses.add(new TableClause.StorageOptions(StatementBuilder.options(rest.optionList()), at));
    }
    if (rest.identifier() != null) {
      clauses.add(new TableClause.InTablespace(Names.of(rest.identifier()), at));
    }
    return new ClassicPartition(
        ElementBuilder.name(name),
        bound == null ? new Bound.Default(at) : bound(bound),
        clauses,
        classic(rest.classicPartitions()));
  }

  Bound bound(SqlParser.ClassicBoundContext bound) {
    if (bound.VALUES() != null) {
      return new Bound.Listed(expressions.list(bound.expressions()), Tokens.at(bound));
    }
    return new Bound.Steps(
        bound.low == null ? null : end(bound.low, bound.low.EXCLUSIVE() == null),
        bound.high == null ? null : end(bound.high, bound.high.INCLUSIVE() != null),
        bound.every == null ? null : expressions.build(bound.every),
        Tokens.at(bound));
  }

  private Bound.End end(SqlParser.RangeEndContext end, boolean isInclusive) {
    return new Bound.End(expressions.build(end.expression()), isInclusive);
  }
}
