package skein.sql.session;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import skein.core.catalog.Catalog;
import skein.core.catalog.Index;
import skein.core.catalog.References;
import skein.core.catalog.Relation;
import skein.core.catalog.Table;
import skein.core.catalog.View;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.bind.Relations;
import skein.sql.command.Command;
import skein.sql.command.Environment;
import skein.sql.settings.Switches;
import skein.sql.syntax.Name;
import skein.sql.syntax.Option;
import skein.sql.syntax.Statement;
import skein.sql.syntax.Utility;

/// Compiles LOCK, VACUUM, ANALYZE and CLUSTER.
public final class Maintenance {
  private Maintenance() {}

  public static Command lock(Utility.Lock lock, Environment environment) {
    var relations = new Relations(environment);
    var tables = new LinkedHashSet<Table>();
    for (Name name : lock.tables()) {
      Relation relation = relations.find(name);
      addTables(relation != null ? relation : relations.table(name), environment.catalog(), tables);
    }
    return new Command.Lock(List.copyOf(tables), lock.mode(), lock.waits());
  }

  /// Locking a view locks what it reads.
  private static void addTables(Relation relation, Catalog catalog, Set<Table> tables) {
    var seen = new HashSet<Long>();
    var pending = new ArrayDeque<>(List.of(relation));
    while (!pending.isEmpty()) {
      Relation next = pending.remove();
      if (next instanceof Table table) {
        tables.add(table);
      } else if (next instanceof View view) {
        view.references().sources().stream()
            .map(References.Source::relationId)
            .filter(seen::add)
            .forEach(id -> pending.add(requireNonNull(catalog.relation(id))));
      }
    }
  }

  public static Command vacuum(Utility.Vacuum vacuum, Environment environment) {
    boolean isFull = false;
    boolean analyzes = false;
    for (Option option : vacuum.options()) {
      switch (option.name()) {
        case "full" -> isFull = Switches.isOn(option);
        case "analyze", "analyse" -> analyzes = Switches.isOn(option);
        // Row versions never wrap around, so all rows are as good as frozen.
        case "freeze" -> Switches.isOn(option);
        case "verbose",
            "disable_page_skipping",
            "skip_locked",
            "index_cleanup",
            "process_main",
            "process_toast",
            "truncate",
            "parallel",
            "buffer_usage_limit" ->
            throw SqlError.unsupported("VACUUM's option " + option.name()).at(option.at());
        default ->
            throw SqlError.of(
                    SqlState.SYNTAX_ERROR, "unrecognized VACUUM option \"%s\"", option.name())
                .at(option.at());
      }
    }
    if (!analyzes && vacuum.targets().stream().anyMatch(target -> !target.columns().isEmpty())) {
      throw SqlError.of(
          SqlState.FEATURE_NOT_SUPPORTED,
          "ANALYZE option must be specified when a column list is provided");
    }
    return new Command.Vacuum(leaves(vacuum.targets(), environment), isFull, analyzes);
  }

  public static Command cluster(Utility.Cluster cluster, Environment environment) {
    Name name = cluster.table();
    if (name == null) {
      return new Command.Cluster(
          leaves(List.of(), environment).stream()
              .filter(leaf -> !leaf.sortKey().isEmpty())
              .toList(),
          List.of());
    }
    Table table = new Relations(environment).table(name);
    if (cluster.index() != null) {
      return new Command.Cluster(environment.catalog().leaves(table), key(table, cluster.index()));
    }
    if (table.sortKey().isEmpty()) {
      throw SqlError.of(
              SqlState.UNDEFINED_OBJECT,
              "there is no previously clustered index for table \"%s\"",
              name.last())
          .at(name.at())
          .hint("Name an index with USING, or create the table with ORDER BY.");
    }
    return new Command.Cluster(environment.catalog().leaves(table), List.of());
  }

  private static List<Integer> key(Table table, Name name) {
    Index index =
        table.indexes().stream()
            .filter(each -> each.name().equals(name.last()))
            .findFirst()
            .orElseThrow(
                () ->
                    SqlError.of(
                            SqlState.UNDEFINED_OBJECT,
                            "index \"%s\" for table \"%s\" does not exist",
                            name,
                            table.name().name())
                        .at(name.at()));
    if (index.hashed()) {
      throw SqlError.of(
              SqlState.FEATURE_NOT_SUPPORTED,
              "cannot cluster on index \"%s\" because access method does not support clustering",
              name)
          .at(name.at());
    }
    return index.columnIds();
  }

  /// Statistics are always gathered for all columns, which includes any that are listed.
  public static Command analyze(Statement.Analyze analyze, Environment environment) {
    return new Command.Analyze(leaves(analyze.targets(), environment));
  }

  /// @param targets empty for all tables
  private static List<Table> leaves(
      List<Statement.Analyze.Target> targets, Environment environment) {
    Catalog catalog = environment.catalog();
    var relations = new Relations(environment);
    var tables = new ArrayList<Table>();
    for (Statement.Analyze.Target target : targets) {
      Table table = relations.table(target.table());
      Relations.columns(table.columns(), target.columns(), table.name().name());
      tables.add(table);
    }
    if (tables.isEmpty()) {
      // Another session's temporary table has no name here.
      for (Table table : Iterables.filter(catalog.relations(), Table.class)) {
        if (catalog.relation(table.name()) != null) {
          tables.add(table);
        }
      }
    }
    return tables.stream().flatMap(table -> catalog.leaves(table).stream()).distinct().toList();
  }
}
