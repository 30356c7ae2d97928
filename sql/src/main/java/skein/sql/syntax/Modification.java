package skein.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError.Position;

/// INSERT, UPDATE, DELETE or MERGE. As a query it returns the rows of its RETURNING clause.
public sealed interface Modification extends Query {
  Target target();

  /// Empty if there is no such clause.
  List<SelectItem> returning();

  record Target(Name table, @Nullable Name alias) {}

  /// @param source null for DEFAULT VALUES
  record Insert(
      Target target,
      Filled filled,
      @Nullable Query source,
      @Nullable OnConflict onConflict,
      List<SelectItem> returning)
      implements Modification {}

  record Update(
      Target target,
      List<Assignment> assignments,
      List<FromItem> from,
      @Nullable Expression where,
      List<SelectItem> returning)
      implements Modification {}

  record Delete(
      Target target, List<FromItem> using, @Nullable Expression where, List<SelectItem> returning)
      implements Modification {}

  record Merge(
      Target target, FromItem source, Expression on, List<When> whens, List<SelectItem> returning)
      implements Modification {}

  /// Where the values of an insert go.
  ///
  /// @param columns empty if none were listed
  record Filled(List<Name> columns, Overriding overriding) {}

  /// Which value of an identity column gives way to the other.
  enum Overriding {
    NEITHER,
    SYSTEM_VALUE,
    USER_VALUE
  }

  /// An entry of SET.
  sealed interface Assignment {}

  record SetColumn(Name column, Expression value) implements Assignment {}

  record SetElement(Name column, List<Expression.Index> indexes, Expression value)
      implements Assignment {}

  record SetFromQuery(List<Name> columns, Query query, Position at) implements Assignment {}

  /// @param arbiter null for every unique key
  /// @param assignments empty for DO NOTHING
  record OnConflict(
      @Nullable Arbiter arbiter,
      List<Assignment> assignments,
      @Nullable Expression where,
      Position at) {}

  sealed interface Arbiter {}

  /// @param where the condition of a partial index that would do as well as a whole one
  record OnKey(List<Expression> key, @Nullable Expression where) implements Arbiter {}

  record OnConstraint(Name name) implements Arbiter {}

  /// A WHEN clause of MERGE.
  record When(Match match, @Nullable Expression condition, Action action, Position at) {}

  /// Which sides of MERGE's join a row has.
  enum Match {
    BOTH,
    SOURCE_ONLY,
    TARGET_ONLY
  }

  sealed interface Action {}

  /// @param values empty for DEFAULT VALUES
  record ThenInsert(Filled filled, List<Expression> values) implements Action {}

  record ThenUpdate(List<Assignment> assignments) implements Action {}

  record ThenDelete() implements Action {}

  record ThenNothing() implements Action {}
}
