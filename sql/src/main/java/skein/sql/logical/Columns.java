package skein.sql.logical;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;
import skein.core.plan.Expr;
import skein.core.type.SqlType;

/// Hands out the column ids of one statement, and knows their types.
public final class Columns {
  private final List<SqlType> types = new ArrayList<>();

  public int add(SqlType type) {
    types.add(type);
    return types.size() - 1;
  }

  /// Adds columns with consecutive ids.
  public List<Integer> addAll(List<SqlType> added) {
    var ids = new ArrayList<Integer>(added.size());
    for (SqlType type : added) {
      ids.add(add(type));
    }
    return ids;
  }

  public SqlType type(int id) {
    return types.get(id);
  }

  public List<SqlType> types(List<Integer> ids) {
    return ids.stream().map(this::type).toList();
  }

  public Expr.Input reference(int id) {
    return new Expr.Input(id, type(id));
  }

  public List<Expr> references(List<Integer> ids) {
    var references = new ArrayList<Expr>(ids.size());
    for (int id : ids) {
      references.add(reference(id));
    }
    return references;
  }

  /// About how many bytes a row of these columns takes.
  public double widthBytes(ImmutableBitSet ids) {
    double width = 0;
    for (int id : ids) {
      width += widthBytes(type(id));
    }
    return width;
  }

  private static double widthBytes(SqlType type) {
    if (!type.kind().isBytes()) {
      return Long.BYTES;
    }
    int typicalLength = type.precision() == SqlType.UNLIMITED ? 24 : Math.min(type.precision(), 64);
    return Long.BYTES + typicalLength;
  }
}
