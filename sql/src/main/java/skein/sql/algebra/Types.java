package skein.sql.algebra;

import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rel.type.RelDataTypeFieldImpl;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rel.type.RelRecordType;
import org.apache.calcite.sql.type.AbstractSqlType;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeMappingRule;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;

/// Converts between SQL types and Calcite's, losing nothing. Booleans and integers are Calcite's
/// own types, since its rules make conditions and counts. All others are opaque to it.
public final class Types {
  static final RelDataTypeFactory FACTORY = new Factory();

  private static final Map<SqlType, RelDataType> NULLABLE = new ConcurrentHashMap<>();

  private Types() {}

  /// The nullable type.
  public static RelDataType of(SqlType type) {
    return NULLABLE.computeIfAbsent(type, Types::create);
  }

  public static SqlType sqlType(RelDataType type) {
    return switch (type.getSqlTypeName()) {
      case BOOLEAN -> SqlType.BOOLEAN;
      case SMALLINT -> SqlType.SMALLINT;
      case INTEGER -> SqlType.INTEGER;
      case BIGINT -> SqlType.BIGINT;
      default -> ((Opaque) type).type;
    };
  }

  /// The types of a relation's columns.
  public static List<SqlType> columns(RelNode relation) {
    return relation.getRowType().getFieldList().stream()
        .map(field -> sqlType(field.getType()))
        .toList();
  }

  /// A row of nullable columns.
  public static RelDataType row(List<SqlType> types) {
    var fields = ImmutableList.<RelDataTypeField>builderWithExpectedSize(types.size());
    for (int index = 0; index < types.size(); index++) {
      fields.add(new RelDataTypeFieldImpl("$" + index, index, of(types.get(index))));
    }
    return new RelRecordType(fields.build());
  }

  private static RelDataType create(SqlType type) {
    RelDataType notNull =
        switch (type.kind()) {
          case BOOLEAN -> FACTORY.createSqlType(SqlTypeName.BOOLEAN);
          case SMALLINT -> FACTORY.createSqlType(SqlTypeName.SMALLINT);
          case INTEGER -> FACTORY.createSqlType(SqlTypeName.INTEGER);
          case BIGINT -> FACTORY.createSqlType(SqlTypeName.BIGINT);
          default -> new Opaque(type, false);
        };
    return FACTORY.createTypeWithNullability(notNull, true);
  }

  private static final class Opaque extends AbstractSqlType {
    private final SqlType type;

    Opaque(SqlType type, boolean nullable) {
      super(SqlTypeName.OTHER, nullable, null);
      this.type = type;
      computeDigest();
    }

    @Override
    protected void generateTypeString(StringBuilder text, boolean withDetail) {
      text.append(type);
    }
  }

  private static final class Factory extends SqlTypeFactoryImpl {
    Factory() {
      super(RelDataTypeSystem.DEFAULT);
    }

    @Override
    public RelDataType createTypeWithNullability(RelDataType type, boolean nullable) {
      if (type.isNullable() == nullable && !type.isStruct()) {
        return canonize(type);
      }
      return type instanceof Opaque opaque
          ? canonize(new Opaque(opaque.type, nullable))
          : super.createTypeWithNullability(type, nullable);
    }

    /// Values that meet were cast to one type by the binder, so only nullability can differ.
    @Override
    public @Nullable RelDataType leastRestrictive(
        List<RelDataType> types, SqlTypeMappingRule mappingRule) {
      if (types.getFirst() instanceof Opaque first) {
        return createTypeWithNullability(first, types.stream().anyMatch(RelDataType::isNullable));
      }
      return super.leastRestrictive(types, mappingRule);
    }
  }
}
