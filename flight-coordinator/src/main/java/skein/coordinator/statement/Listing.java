package skein.coordinator.statement;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import skein.core.catalog.Catalog;
import skein.core.catalog.Relation;
import skein.core.catalog.Sequence;
import skein.core.catalog.Table;
import skein.core.catalog.View;
import skein.sql.command.SystemView;

/// A catalog as a client's metadata calls show it.
public record Listing(Catalog catalog, List<SystemView> systemViews) {
  /// In the order of their names.
  public List<String> schemas() {
    return Stream.concat(
            catalog.schemas().stream(),
            relations().stream().map(relation -> relation.name().schema()))
        .distinct()
        .sorted()
        .toList();
  }

  /// In the order of their schemas and names. The session's temporary relations are in the schema
  /// `pg_temp`; those of others are left out, and so are sequences.
  public List<Listed> relations() {
    var listed = new ArrayList<Listed>();
    for (Relation relation : catalog.relations()) {
      if (!catalog.isVisible(relation.name())) {
        continue;
      }
      switch (relation) {
        case Table table -> listed.add(Listed.of(table, catalog));
        case View view -> listed.add(Listed.of(view, Listed.Kind.VIEW, null, catalog));
        case Sequence _ -> {}
      }
    }
    systemViews.forEach(view -> listed.add(Listed.of(view)));
    listed.sort(
        Comparator.comparing((Listed relation) -> relation.name().schema())
            .thenComparing(relation -> relation.name().name()));
    return listed;
  }
}
