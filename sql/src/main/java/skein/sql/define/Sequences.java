package skein.sql.define;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.Column;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Relation;
import skein.core.catalog.Sequence;
import skein.core.catalog.Table;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.sql.bind.TypeNames;
import skein.sql.syntax.Definition;
import skein.sql.syntax.Name;
import skein.sql.syntax.SequenceOptions;
import skein.sql.syntax.SequenceOptions.Property;

/// CREATE SEQUENCE and ALTER SEQUENCE.
final class Sequences {
  private Sequences() {}

  static void create(Workspace workspace, Definition.CreateSequence create) {
    try {
      QualifiedName name =
          NewRelations.name(create.name(), create.isTemporary(), workspace.original());
      if (NewRelations.isWanted(workspace, name, create.ifNotExists())) {
        SequenceOptions options = create.options();
        workspace.put(
            owned(
                workspace,
                define(workspace.newId(), name, typeOf(options, SqlType.BIGINT), options),
                options));
      }
    } catch (SqlError error) {
      throw error.at(create.name().at());
    }
  }

  static Sequence define(long id, QualifiedName name, SqlType type, SequenceOptions options) {
    return configure(id, name, type, options, null);
  }

  static void alter(Workspace workspace, Sequence sequence, SequenceOptions options) {
    alter(workspace, sequence, typeOf(options, sequence.type()), options);
  }

  static void alter(Workspace workspace, Sequence sequence, SqlType type, SequenceOptions options) {
    long id = options.values().containsKey(Property.RESTART) ? workspace.newId() : sequence.id();
    Sequence altered =
        owned(workspace, configure(id, sequence.name(), type, options, sequence), options);
    Successors.install(workspace, Map.of(sequence, altered));
  }

  /// An option that is not written keeps the value that it has in `old`, and one after NO gets its
  /// default.
  private static Sequence configure(
      long id, QualifiedName name, SqlType type, SequenceOptions options, @Nullable Sequence old) {
    var values = new EnumMap<Property, @Nullable Long>(Property.class);
    long typeMax = maxOf(type);
    if (old != null) {
      long oldMax = maxOf(old.type());
      values.put(Property.INCREMENT, old.increment());
      values.put(Property.MINVALUE, old.min() == -oldMax - 1 ? -typeMax - 1 : old.min());
      values.put(Property.MAXVALUE, old.max() == oldMax ? typeMax : old.max());
      values.put(Property.START, old.start());
      values.put(Property.CACHE, old.cache());
      values.put(Property.CYCLE, old.cycles() ? 1L : null);
    }
    values.putAll(options.values());
    long increment = requireNonNullElse(values.get(Property.INCREMENT), 1L);
    long min = requireNonNullElse(values.get(Property.MINVALUE), increment > 0 ? 1 : -typeMax - 1);
    long max = requireNonNullElse(values.get(Property.MAXVALUE), increment > 0 ? typeMax : -1);
    long start = requireNonNullElse(values.get(Property.START), increment > 0 ? min : max);
    long first = requireNonNullElse(values.get(Property.RESTART), start);
    long cache = requireNonNullElse(values.get(Property.CACHE), 1L);
    require(increment != 0, "INCREMENT must not be zero");
    require(
        max <= typeMax && min >= -typeMax - 1,
        "MINVALUE and MAXVALUE must be in the range of " + type);
    require(min < max, "MINVALUE (" + min + ") must be less than MAXVALUE (" + max + ")");
    require(
        min <= start && start <= max,
        "START value (" + start + ") must be between " + min + " and " + max);
    require(
        min <= first && first <= max,
        "RESTART value (" + first + ") must be between " + min + " and " + max);
    require(cache > 0, "CACHE (" + cache + ") must be greater than zero");
    return new Sequence(
        id,
        name,
        type,
        old != null && old.id() == id ? old.first() : first,
        start,
        increment,
        min,
        max,
        cache,
        values.get(Property.CYCLE) != null,
        old == null ? null : old.owner());
  }

  private static void require(boolean holds, String rule) {
    if (!holds) {
      throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "%s", rule);
    }
  }

  private static SqlType typeOf(SequenceOptions options, SqlType otherwise) {
    if (options.name() != null) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "invalid sequence option SEQUENCE NAME")
          .at(options.name().at());
    }
    SqlType type = options.type() == null ? otherwise : TypeNames.resolve(options.type());
    require(type.kind().isInteger(), "sequence type must be smallint, integer, or bigint");
    return type;
  }

  private static long maxOf(SqlType type) {
    return switch (type.kind()) {
      case SMALLINT -> Short.MAX_VALUE;
      case INTEGER -> Integer.MAX_VALUE;
      default -> Long.MAX_VALUE;
    };
  }

  private static Sequence owned(Workspace workspace, Sequence sequence, SequenceOptions options) {
    Name owner = options.owner();
    if (owner == null) {
      return sequence;
    }
    if (isOfIdentity(workspace, sequence)) {
      throw SqlError.of(
          SqlState.FEATURE_NOT_SUPPORTED, "cannot change ownership of identity sequence");
    }
    if (owner.toString().equals("none")) {
      return sequence.withOwner(null);
    }
    if (!owner.isQualified()) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "invalid OWNED BY option")
          .at(owner.at())
          .hint("Specify OWNED BY table.column or OWNED BY NONE.");
    }
    Table table = Lookup.table(workspace, owner.qualifier());
    if (!table.name().schema().equals(sequence.name().schema())) {
      throw notInSchemaOfTable().at(owner.at());
    }
    Column column = Lookup.column(table, Name.of(owner.last(), owner.at()));
    return sequence.withOwner(new Sequence.Owner(table.id(), column.id()));
  }

  static SqlError notInSchemaOfTable() {
    return SqlError.of(
        SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
        "sequence must be in same schema as table it is linked to");
  }

  /// The sequences that go with some tables.
  static List<Sequence> ownedBy(Workspace workspace, Collection<? extends Relation> tables) {
    Set<Long> ids = tables.stream().map(Relation::id).collect(Collectors.toSet());
    return workspace.all(Sequence.class).stream()
        .filter(sequence -> sequence.owner() != null && ids.contains(sequence.owner().tableId()))
        .toList();
  }

  static Sequence ofIdentity(Workspace workspace, Column column) {
    return (Sequence) requireNonNull(workspace.holder(Defaults.sequencesOf(column).getFirst()));
  }

  static boolean isOfIdentity(Workspace workspace, Sequence sequence) {
    Sequence.Owner owner = sequence.owner();
    if (owner == null) {
      return false;
    }
    Column column = workspace.table(owner.tableId()).column(owner.columnId());
    return column.identity() != null && Defaults.sequencesOf(column).contains(sequence.name());
  }

  static void checkIdentityType(SqlType type) {
    require(type.kind().isInteger(), "identity column type must be smallint, integer, or bigint");
  }

  static void checkIdentityOptions(SequenceOptions options) {
    if (options.type() != null || options.owner() != null) {
      throw SqlError.of(
          SqlState.SYNTAX_ERROR,
          "the sequence of an identity column takes neither AS nor OWNED BY");
    }
  }
}
