package skein.sql.define;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;
import skein.core.catalog.Column;
import skein.core.catalog.Compression;
import skein.core.catalog.Distribution;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Relation;
import skein.core.catalog.Sequence;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.sql.bind.Binder;
import skein.sql.bind.Relations;
import skein.sql.command.Environment;
import skein.sql.parser.SqlText;
import skein.sql.parser.StoredSql;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Name;
import skein.sql.syntax.TableElement;

/// The DEFAULT expressions of columns. In their stored text a sequence is named with its schema.
final class Defaults {
  private static final Set<String> SEQUENCE_FUNCTIONS = Set.of("nextval", "currval", "setval");

  private Defaults() {}

  /// @param written null for no default
  static Column set(
      Workspace workspace,
      QualifiedName table,
      Column column,
      TableElement.@Nullable Written written) {
    if (written == null) {
      return column.withDefault(null);
    }
    var qualified = new HashMap<Expression, String>();
    for (Expression.StringLiteral literal : sequenceLiterals(written.sql())) {
      Relation sequence = new Relations(workspace.environment()).find(nameIn(literal));
      if (sequence != null) {
        if (NewRelations.isTemporary(sequence) && !Catalog.isTemporary(table.schema())) {
          throw SqlError.unsupported("a temporary sequence in the default of a permanent table")
              .at(written.value().at());
        }
        qualified.put(literal, literalOf(sequence.name()));
      }
    }
    Environment environment = qualified.isEmpty() ? workspace.original() : workspace.environment();
    new Binder(environment).checkDefault(written.value(), column);
    String sql = StoredSql.replace(written.sql(), qualified);
    return column.withDefault(
        Moments.pinInExpression(
            sql, holding(column, table), environment, (rows, value) -> rows.value(value, column)));
  }

  private static Table holding(Column column, QualifiedName name) {
    return new Table(
        0,
        name,
        List.of(column),
        new Distribution.Randomly(),
        null,
        null,
        List.of(),
        Compression.LOW,
        null);
  }

  static String nextValueOf(Sequence sequence) {
    return "nextval(" + literalOf(sequence.name()) + ")";
  }

  /// The sequences that a column's default names.
  static List<QualifiedName> sequencesOf(Column column) {
    return sequenceLiterals(column.defaultSql()).stream().map(Defaults::storedName).toList();
  }

  /// Makes all defaults follow sequences that have new names.
  static void followRenamed(Workspace workspace, Map<QualifiedName, QualifiedName> newNames) {
    if (newNames.isEmpty()) {
      return;
    }
    for (Table table : workspace.all(Table.class)) {
      List<Column> columns =
          table.columns().stream().map(column -> following(column, newNames)).toList();
      workspace.put(table.edit().columns(columns).build());
    }
  }

  private static Column following(Column column, Map<QualifiedName, QualifiedName> newNames) {
    var renamed = new HashMap<Expression, String>();
    for (Expression.StringLiteral literal : sequenceLiterals(column.defaultSql())) {
      QualifiedName newName = newNames.get(storedName(literal));
      if (newName != null) {
        renamed.put(literal, literalOf(newName));
      }
    }
    return renamed.isEmpty()
        ? column
        : column.withDefault(StoredSql.replace(requireNonNull(column.defaultSql()), renamed));
  }

  private static List<Expression.StringLiteral> sequenceLiterals(@Nullable String sql) {
    // Most defaults need not be parsed.
    if (sql == null || !Ascii.toLowerCase(sql).contains("val")) {
      return List.of();
    }
    var literals = new ArrayList<Expression.StringLiteral>();
    for (Expression node : StoredSql.nodes(SqlText.expression(sql)).toList()) {
      if (node instanceof Expression.FunctionCall call
          && SEQUENCE_FUNCTIONS.contains(call.name().last())
          && !call.arguments().isEmpty()) {
        Expression argument = call.arguments().getFirst();
        while (argument instanceof Expression.Conversion conversion) {
          argument = conversion.operand();
        }
        if (argument instanceof Expression.StringLiteral literal) {
          literals.add(literal);
        }
      }
    }
    return literals;
  }

  private static Name nameIn(Expression.StringLiteral literal) {
    return StoredSql.name(literal.text().value(), literal.at());
  }

  private static QualifiedName storedName(Expression.StringLiteral literal) {
    Name name = nameIn(literal);
    return new QualifiedName(name.parts().getFirst(), name.last());
  }

  private static String literalOf(QualifiedName sequence) {
    return StoredSql.literal(
        StoredSql.quote(sequence.schema()) + "." + StoredSql.quote(sequence.name()));
  }
}
