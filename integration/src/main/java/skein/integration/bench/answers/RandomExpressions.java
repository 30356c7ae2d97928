package skein.integration.bench.answers;

import java.util.List;
import skein.integration.bench.answers.RandomTables.Column;

/// Makes expressions that raise no error and have one right value.
record RandomExpressions(Dice dice, RandomQueries queries) {

  /// @param depth how many more levels of subqueries there may be
  /// @param own the columns that may be named
  record Place(int depth, List<Column> own) {
    Place flat() {
      return new Place(0, own);
    }
  }

  String column(Family family, List<Column> columns) {
    List<Column> suitable = columns.stream().filter(each -> each.family() == family).toList();
    return suitable.isEmpty() ? literal(family) : dice.pick(suitable).name();
  }

  String literal(Family family) {
    String type = family.type(dice);
    if (dice.chance(6)) {
      return "NULL::" + type;
    }
    String text = family.literal(dice, type);
    return family == Family.TEXT ? text + "::text" : text.startsWith("-") ? "(" + text + ")" : text;
  }

  String value(Family family, Place place) {
    if (dice.chance(62)) {
      return dice.chance(90) ? column(family, place.own()) : literal(family);
    }
    return switch (dice.below(place.depth() > 0 ? 11 : 8)) {
      case 0 ->
          "%s(%s, %s)"
              .formatted(
                  dice.pick("coalesce", "coalesce", "nullif", "greatest", "least"),
                  value(family, place.flat()),
                  value(family, place));
      case 1, 2 ->
          "CASE WHEN %s THEN %s%s END"
              .formatted(
                  condition(place),
                  value(family, place.flat()),
                  dice.maybe(70, " ELSE " + value(family, place.flat())));
      case 8, 9, 10 -> queries.scalar(family, place);
      default -> computed(family, place);
    };
  }

  private String computed(Family family, Place place) {
    String column = column(family, place.own());
    return switch (family) {
      case NUMBER ->
          switch (dice.below(8)) {
            case 0, 1, 2 ->
                "(%s %s %s)"
                    .formatted(
                        value(family, place), dice.pick("+", "-"), value(family, place.flat()));
            case 3 -> "(%s * %d)".formatted(column, dice.below(4));
            case 4 -> dice.pick("abs", "floor", "-") + "(" + column + ")";
            case 5 ->
                "(floor(%s)::int %s nullif(floor(%s)::int, 0))"
                    .formatted(column, dice.pick("/", "%"), column(family, place.own()));
            case 6 -> "length(" + value(Family.TEXT, place) + ")";
            default -> column + dice.pick("::numeric(20,2)", "::float8");
          };
      case TEXT ->
          dice.pick(
              "(" + column + " || " + column(family, place.own()) + ")",
              "substr(" + column + ", 1, " + dice.below(3) + ")",
              "replace(" + column + ", 'b', '')",
              "rtrim(" + column + ")");
      case TIME ->
          dice.pick(
              "(" + column + " + interval '1 day')",
              column + "::date",
              "date_trunc('month', " + column + "::timestamp)");
      case TRUTH -> "(" + condition(place) + ")";
    };
  }

  String condition(Place place) {
    Column column = dice.pick(place.own());
    Family family = column.family();
    String left = dice.chance(80) ? column.name() : value(family, place.flat());
    return switch (dice.below(place.depth() > 0 ? 22 : 15)) {
      case 0, 1 -> "(%s OR %s)".formatted(condition(place), condition(place.flat()));
      case 2 -> "(%s AND %s)".formatted(condition(place.flat()), condition(place));
      case 3 -> "NOT (" + condition(place) + ")";
      case 4 -> left + " IS " + not() + "NULL";
      case 5 ->
          "%s %sIN (%s, %s, %s)"
              .formatted(
                  left,
                  not(),
                  literal(family),
                  literal(family),
                  dice.chance(80) ? literal(family) : column(family, place.own()));
      case 6 -> "%s IS %sDISTINCT FROM %s".formatted(left, not(), value(family, place));
      case 7 ->
          "%s %sBETWEEN %s AND %s"
              .formatted(left, not(), literal(family), value(family, place.flat()));
      case 8 ->
          "(%s) IS %s%s".formatted(condition(place), not(), dice.pick("TRUE", "FALSE", "UNKNOWN"));
      case 9 ->
          "%s %sLIKE '%s'"
              .formatted(
                  column(Family.TEXT, place.own()), not(), dice.pick("a%", "%b", "_", "%b%", "a"));
      case 10, 11, 12 -> left + comparison() + literal(family);
      case 13, 14, 15 -> left + comparison() + value(family, place);
      case 16, 17 -> not() + "EXISTS " + queries.subquery(List.of(family), place);
      case 18, 19 -> left + " " + not() + "IN " + queries.subquery(List.of(family), place);
      case 20 -> {
        Column second = dice.pick(place.own());
        yield "(%s, %s) %sIN %s"
            .formatted(
                left,
                second.name(),
                not(),
                queries.subquery(List.of(family, second.family()), place));
      }
      default ->
          left
              + comparison()
              + dice.pick("ANY ", "ALL ")
              + queries.subquery(List.of(family), place);
    };
  }

  /// @param mayBeDistinct false under OVER
  String aggregate(Family family, List<Column> columns, boolean mayBeDistinct) {
    var place = new Place(0, columns);

    String filter = dice.maybe(12, " FILTER (WHERE " + condition(place) + ")");
    String open = "(" + dice.maybe(mayBeDistinct ? 20 : 0, "DISTINCT ");
    String call =
        switch (family) {
          case NUMBER ->
              switch (dice.below(5)) {
                case 0 -> "count(*)";
                case 1 -> "count" + open + dice.pick(columns).name() + ")";
                default ->
                    dice.pick("sum", "sum", "min", "max") + open + value(family, place) + ")";
              };
          case TEXT, TIME -> dice.pick("min", "max") + open + value(family, place) + ")";
          case TRUTH -> dice.pick("bool_and", "bool_or") + open + value(family, place) + ")";
        };
    return call + filter;
  }

  /// A window function that treats peers alike, so that their order does not matter.
  String window(Family family, List<Column> columns) {
    String partition = dice.maybe(65, "PARTITION BY " + dice.pick(columns).name() + " ");
    String order = "ORDER BY " + dice.pick(columns).name() + direction();
    if (family == Family.NUMBER && dice.chance(35)) {
      return dice.pick("rank", "dense_rank") + "() OVER (" + partition + order + ")";
    }
    String frame =
        dice.pick(
            "",
            order,
            order + " RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING",
            order
                + " GROUPS BETWEEN 1 PRECEDING AND "
                + dice.pick("CURRENT ROW", "2 FOLLOWING", "1 PRECEDING")
                + dice.maybe(40, " EXCLUDE " + dice.pick("GROUP", "TIES", "CURRENT ROW")));
    return aggregate(family, columns, false) + " OVER (" + partition + frame + ")";
  }

  String direction() {
    return dice.maybe(35, " DESC") + dice.maybe(25, dice.pick(" NULLS FIRST", " NULLS LAST"));
  }

  String comparison() {
    return dice.pick(" = ", " = ", " <> ", " < ", " <= ", " > ", " >= ");
  }

  private String not() {
    return dice.maybe(35, "NOT ");
  }
}
