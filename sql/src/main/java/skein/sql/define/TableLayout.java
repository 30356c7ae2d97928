package skein.sql.define;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Catalog;
import skein.core.catalog.Column;
import skein.core.catalog.Compression;
import skein.core.catalog.Distribution;
import skein.core.catalog.PartitionBound;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.bind.Relations;
import skein.sql.bind.Spelling;
import skein.sql.syntax.Expression;
import skein.sql.syntax.Name;
import skein.sql.syntax.Option;
import skein.sql.syntax.Query;
import skein.sql.syntax.TableClause;
import skein.sql.syntax.TableClause.AccessMethod;
import skein.sql.syntax.TableClause.DistributedBy;
import skein.sql.syntax.TableClause.InTablespace;
import skein.sql.syntax.TableClause.PartitionBy;
import skein.sql.syntax.TableClause.SortedBy;
import skein.sql.syntax.TableClause.StorageOptions;

/// How a new table's rows are spread, ordered and stored, as its clauses say.
final class TableLayout {
  /// Storage options of PostgreSQL, Greenplum and YMatrix, and those of lifecycle policies.
  private static final Pattern OTHER_OPTIONS =
      Pattern.compile(
          """
          append(optimized|only)|orientation|compress(type|level|_threshold)|blocksize|checksum\
          |fillfactor|oids|parallel_workers|autovacuum_\\w+|toast[._]\\w+|mars3options|uniquemode\
          |partition_every|cold_after|cold_tablespace|drop_after""");

  /// How Greenplum asks for a columnar table, which every table is.
  private static final Set<String> COLUMNAR_OPTIONS =
      Set.of("appendoptimized=true", "appendonly=true", "orientation=column");

  private final QualifiedName name;
  private final List<Column> columns;
  private Table.@Nullable Parent parent;
  private Table.@Nullable Partitioning partitioning;
  private Distribution distribution;
  private List<Integer> sortKey = List.of();
  private Compression compression = Compression.LOW;

  TableLayout(QualifiedName name, List<Column> columns) {
    this.name = name;
    this.columns = columns;
    this.distribution = new Distribution.Hashed(List.of(columns.getFirst().id()));
  }

  /// A partition starts out like its parent.
  TableLayout(QualifiedName name, Table parent, PartitionBound bound) {
    this(name, parent.columns());
    this.parent = new Table.Parent(parent.id(), bound);
    this.distribution = parent.distribution();
    this.sortKey = parent.sortKey();
    this.compression = parent.compression();
  }

  Table table(long id) {
    return new Table(
        id, name, columns, distribution, partitioning, parent, sortKey, compression, null);
  }

  void apply(List<TableClause> clauses, Catalog catalog) {
    var seen = new HashSet<Class<?>>();
    for (TableClause clause : clauses) {
      try {
        if (!seen.add(clause.getClass())) {
          throw SqlError.of(SqlState.SYNTAX_ERROR, "conflicting or redundant clauses");
        }
        switch (clause) {
          case DistributedBy by -> distribute(by);
          case PartitionBy by -> partition(by);
          case SortedBy by ->
              sortKey = ids(by.keys().stream().map(TableLayout::sortColumn).toList());
          case StorageOptions with -> with.options().forEach(this::option);
          case AccessMethod using -> checkAccessMethod(using.name());
          case InTablespace in -> checkTablespace(in.name(), catalog);
        }
      } catch (SqlError error) {
        throw error.at(clause.at());
      }
    }
  }

  private List<Integer> ids(List<Name> names) {
    return Relations.columns(columns, names, name.name()).stream().map(Column::id).toList();
  }

  private void distribute(DistributedBy by) {
    Distribution chosen;
    if (by.columns().isEmpty()) {
      chosen = by.isReplicated() ? new Distribution.Replicated() : new Distribution.Randomly();
    } else {
      chosen = new Distribution.Hashed(ids(by.columns()));
    }
    if (parent != null && !chosen.equals(distribution)) {
      throw SqlError.of(
          SqlState.INVALID_TABLE_DEFINITION, "a partition must be distributed as its parent is");
    }
    distribution = chosen;
  }

  private void partition(PartitionBy by) {
    Table.Strategy strategy =
        switch (by.strategy().last()) {
          case "range" -> Table.Strategy.RANGE;
          case "list" -> Table.Strategy.LIST;
          case "hash" -> throw SqlError.unsupported("hash partitioning");
          default ->
              throw SqlError.of(
                  SqlState.INVALID_PARAMETER_VALUE,
                  "unrecognized partitioning strategy \"%s\"",
                  by.strategy());
        };
    if (parent != null) {
      throw SqlError.unsupported("partitioning a partition");
    }
    if (by.keys().size() > 1) {
      throw SqlError.unsupported("a partition key of more than one column");
    }
    Name column = column(by.keys().getFirst(), "a partition key");
    partitioning = new Table.Partitioning(strategy, ids(List.of(column)).getFirst());
  }

  private static Name sortColumn(Query.SortItem item) {
    if (item.isDescending() || item.nullsFirst()) {
      throw SqlError.unsupported("DESC or NULLS FIRST in a table's sort key").at(item.key().at());
    }
    return column(item.key(), "a table's sort key");
  }

  private static Name column(Expression key, String role) {
    if (key instanceof Expression.ColumnName(Name column) && !column.isQualified()) {
      return column;
    }
    throw SqlError.unsupported("an expression as " + role).at(key.at());
  }

  private void option(Option option) {
    String value = Objects.requireNonNullElse(option.value(), "true").toLowerCase(Locale.ROOT);
    if (option.name().equals("compression")) {
      compression =
          switch (value) {
            case "low" -> Compression.LOW;
            case "middle" -> Compression.MIDDLE;
            case "high" -> Compression.HIGH;
            default ->
                throw SqlError.of(
                        SqlState.INVALID_PARAMETER_VALUE, "compression must be low, middle or high")
                    .at(option.at());
          };
    } else if (!OTHER_OPTIONS.matcher(option.name()).matches()) {
      throw Spelling.suggest(
          SqlError.of(
                  SqlState.INVALID_PARAMETER_VALUE, "unrecognized parameter \"%s\"", option.name())
              .at(option.at()),
          option.name(),
          Stream.of("compression"));
    } else if (!COLUMNAR_OPTIONS.contains(option.name() + "=" + value)) {
      throw SqlError.unsupported("the storage option " + option.name() + " = " + value)
          .at(option.at());
    }
  }

  private static void checkAccessMethod(String method) {
    switch (method) {
      case "ao_column", "mars3" -> {}
      case "heap", "ao_row" -> throw SqlError.unsupported("a row table");
      default ->
          throw SqlError.of(
              SqlState.UNDEFINED_OBJECT, "access method \"%s\" does not exist", method);
    }
  }

  private static void checkTablespace(Name tablespace, Catalog catalog) {
    if (Tablespaces.resolve(tablespace, catalog) != null) {
      throw SqlError.unsupported("creating a table in a cold tablespace")
          .hint("Load the table, and then move it with ALTER TABLE ... SET TABLESPACE.");
    }
  }
}
