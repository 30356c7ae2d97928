package skein.sql.parser;

import java.util.List;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.plan.WindowCall;
import skein.sql.syntax.Window;
import skein.sql.syntax.Window.Side;

/// Builds windows from their parse trees.
record WindowBuilder(QueryBuilder queries) {
  Window build(SqlParser.OverContext over) {
    return over.window() != null
        ? build(over.window())
        : new Window(
            Names.of(over.identifier()),
            true,
            List.of(),
            List.of(),
            null,
            Tokens.at(over.identifier()));
  }

  Window.Definition build(SqlParser.NamedWindowContext named) {
    return new Window.Definition(Names.of(named.identifier()), build(named.window()));
  }

  private Window build(SqlParser.WindowContext window) {
    return new Window(
        window.identifier() == null ? null : Names.of(window.identifier()),
        false,
        QueryBuilder.keyFields(queries.expressions().list(window.expressions())),
        window.orderBy() == null ? List.of() : queries.sortItems(window.orderBy().sortItem()),
        window.frame() == null ? null : frame(window.frame()),
        Tokens.at(window));
  }

  private Window.Frame frame(SqlParser.FrameContext frame) {
    Window.Bound start = bound(frame.frameBound(0));
    Window.Bound end =
        frame.BETWEEN() == null
            ? new Window.Bound(Side.CURRENT_ROW, null)
            : bound(frame.frameBound(1));
    String fault = null;
    if (start.side() == Side.UNBOUNDED_FOLLOWING) {
      fault = "frame start cannot be UNBOUNDED FOLLOWING";
    } else if (end.side() == Side.UNBOUNDED_PRECEDING) {
      fault = "frame end cannot be UNBOUNDED PRECEDING";
    } else if (start.side().compareTo(end.side()) > 0) {
      fault = "frame cannot end before it starts";
    }
    if (fault != null) {
      throw SqlError.of(SqlState.WINDOWING_ERROR, "%s", fault).at(Tokens.at(frame));
    }
    Window.Unit unit =
        switch (frame.getStart().getType()) {
          case SqlParser.ROWS -> Window.Unit.ROWS;
          case SqlParser.RANGE -> Window.Unit.RANGE;
          default -> Window.Unit.GROUPS;
        };
    WindowCall.Exclusion exclusion =
        switch (frame.exclusion() == null ? SqlParser.NO : frame.exclusion().getStart().getType()) {
          case SqlParser.CURRENT -> WindowCall.Exclusion.CURRENT_ROW;
          case SqlParser.GROUP -> WindowCall.Exclusion.GROUP;
          case SqlParser.TIES -> WindowCall.Exclusion.TIES;
          default -> WindowCall.Exclusion.NO_OTHERS;
        };
    return new Window.Frame(unit, start, end, exclusion);
  }

  private Window.Bound bound(SqlParser.FrameBoundContext bound) {
    if (bound.CURRENT() != null) {
      return new Window.Bound(Side.CURRENT_ROW, null);
    }
    boolean precedes = bound.PRECEDING() != null;
    return bound.UNBOUNDED() != null
        ? new Window.Bound(precedes ? Side.UNBOUNDED_PRECEDING : Side.UNBOUNDED_FOLLOWING, null)
        : new Window.Bound(
            precedes ? Side.PRECEDING : Side.FOLLOWING,
            queries.expressions().build(bound.operand()));
  }
}
