package skein.sql.hint;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;

/// The hints of one statement, and what became of them while it was planned.
public final class Hints {
  private final List<Hint> hints;
  private final Set<Hint> applied = new HashSet<>();
  private final Map<Hint, String> refusals = new HashMap<>();
  private final Set<String> tables = new HashSet<>();

  private Hints(List<Hint> hints) {
    this.hints = hints;
  }

  /// @param comments the text of each comment that starts with a plus sign
  public static Hints of(List<String> comments) {
    return new Hints(comments.stream().flatMap(text -> HintParser.parse(text).stream()).toList());
  }

  public static Hints none() {
    return new Hints(List.of());
  }

  public boolean isEmpty() {
    return hints.isEmpty();
  }

  /// Whether any hint is about joins, between which no aggregate may then be put.
  public boolean concernsJoins() {
    return hints.stream()
        .anyMatch(
            hint ->
                hint.tables().size() > 1
                    || (hint instanceof Hint.Choice choice
                        && choice.way().topic == Hint.Topic.MOTION));
  }

  public <H extends Hint> List<H> all(Class<H> kind) {
    return hints.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /// The hints on `topic` that name exactly these tables.
  public List<Hint.Choice> choices(Hint.Topic topic, Supplier<Set<String>> named) {
    return hints.isEmpty()
        ? List.of()
        : all(Hint.Choice.class).stream()
            .filter(hint -> hint.way().topic == topic && hint.tables().equals(named.get()))
            .toList();
  }

  /// The options that the hints allow. A hint that would leave none is not followed.
  ///
  /// @param isOfWay whether an option is what a hint demands or forbids
  public <T> List<T> narrow(
      List<Hint.Choice> choices, List<T> options, BiPredicate<T, Hint.Choice> isOfWay) {
    List<T> allowed = options;
    for (Hint.Choice hint : choices) {
      Predicate<T> obeys = option -> isOfWay.test(option, hint) != hint.forbids();
      if (allowed.stream().anyMatch(obeys)) {
        allowed = allowed.stream().filter(obeys).toList();
        follow(hint);
      } else {
        refuse(
            hint,
            options.stream().anyMatch(obeys) ? "another hint rules it out" : impossibility(hint));
      }
    }
    return allowed;
  }

  private static String impossibility(Hint.Choice hint) {
    return switch (hint.way().topic) {
      case SCAN -> "no index serves the conditions";
      case JOIN -> "the join's conditions do not allow that";
      case MOTION -> "the join's kind, or where its rows are, does not allow that";
    };
  }

  /// The estimate of a table's rows as the hints have it. Any thread may ask.
  public double corrected(String table, double estimate) {
    double rows = estimate;
    for (Hint hint : hints) {
      if (hint instanceof Hint.Rows correction && hint.tables().equals(Set.of(table))) {
        rows = correction.correct(rows);
      }
    }
    return rows;
  }

  /// Notes that the plan reads a table of this name.
  public void noteScan(String table) {
    tables.add(table);
    for (Hint hint : hints) {
      if (hint instanceof Hint.Rows && hint.tables().equals(Set.of(table))) {
        follow(hint);
      }
    }
  }

  public void follow(Hint hint) {
    applied.add(hint);
  }

  public void refuse(Hint hint, String reason) {
    refusals.put(hint, reason);
  }

  /// A line for each hint that was followed nowhere.
  public List<String> warnings() {
    return hints.stream()
        .filter(hint -> !applied.contains(hint))
        .map(hint -> "hint " + hint.text() + " was not applied: " + reason(hint))
        .toList();
  }

  private String reason(Hint hint) {
    for (String table : hint.tables()) {
      if (!tables.contains(table)) {
        return "the statement reads no table called \"" + table + "\"";
      }
    }
    String unmatched =
        switch (hint) {
          case Hint.Invalid invalid -> invalid.fault();
          case Hint.Leading _ -> "those tables are not joined to each other at one level";
          case Hint.Choice choice when choice.way().topic == Hint.Topic.SCAN ->
              "the table need not be read";
          case Hint.Choice choice when choice.way().topic == Hint.Topic.MOTION ->
              "no input of a join consists of just those tables";
          case Hint.Choice _, Hint.Rows _ -> "no join consists of just those tables";
        };
    return refusals.getOrDefault(hint, unmatched);
  }
}
