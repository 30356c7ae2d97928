package skein.storage.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.List;
import skein.core.catalog.Column;
import skein.core.catalog.Index;
import skein.core.catalog.Table;
import skein.core.json.Json;
import skein.storage.disk.Checksum;

/// What an index is to storage. Its name in the catalog can change, so it is no part of this.
public final class IndexKey {
  private final boolean hashed;
  private final List<Column> columns;
  private final String name;

  public IndexKey(boolean hashed, List<Column> columns) {
    this.hashed = hashed;
    this.columns = columns;
    // A column that was added and rolled back leaves its id to another, which parts lack as well.
    var meaning = new StringBuilder();
    var ids = new StringBuilder(hashed ? "hash" : "btree");
    for (Column column : columns) {
      ids.append('-').append(column.id());
      meaning.append(column.type().kind()).append(';');
      if (column.earlierValue() != null) {
        meaning.append(HexFormat.of().formatHex(Json.write(column.earlierValue())));
      }
    }
    name = ids + "-" + HexFormat.of().toHexDigits(Checksum.of(meaning.toString().getBytes(UTF_8)));
  }

  public static IndexKey of(Table table, Index index) {
    return new IndexKey(index.hashed(), table.columnsOf(index));
  }

  public static List<IndexKey> allOf(Table table) {
    return table.indexes().stream().map(index -> of(table, index)).toList();
  }

  public boolean hashed() {
    return hashed;
  }

  public List<Column> columns() {
    return columns;
  }

  /// The same for keys whose indexes have the same entries.
  String name() {
    return name;
  }
}
