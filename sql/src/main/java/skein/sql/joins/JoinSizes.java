package skein.sql.joins;

import static skein.sql.joins.Predicates.covers;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import skein.core.plan.Expr;
import skein.core.plan.JoinKind;
import skein.sql.estimate.Estimator;
import skein.sql.estimate.Profile;
import skein.sql.estimate.Selectivity;
import skein.sql.expression.Conditions;
import skein.sql.hint.Hint;
import skein.sql.hint.Hints;
import skein.sql.joins.JoinGraph.Operand;
import skein.sql.joins.Predicates.Spanning;
import skein.sql.logical.Node;

/// Estimates the rows of the join of any set of relations. The estimate is a product of factors
/// that depend only on the set, so every order of joining it gets the same one.
final class JoinSizes {

  private static final double MOST_ROWS = 1e100;

  /// A factor that applies once all of `relations` are joined.
  private record Factor(long relations, double value) {}

  private final Predicates predicates;
  private final Estimator estimator;
  private final Selectivity selectivity;
  private final List<Factor> factors = new ArrayList<>();

  /// For each class of equal columns, by relation, the domain of its column.
  private final double[][] domains;

  /// For each relation, corrections for keys of several columns that it shares with earlier ones.
  private final List<List<Factor>> compositeKeys = new ArrayList<>();

  JoinSizes(Predicates predicates, Estimator estimator, Hints hints) {
    this.predicates = predicates;
    this.estimator = estimator;
    this.selectivity = estimator.selectivity(this::profile);
    int count = predicates.operands().size();
    domains = new double[predicates.classes().size()][count];
    for (int index = 0; index < domains.length; index++) {
      List<Integer> ids = predicates.classes().get(index).ids();
      Profile narrowest =
          Collections.min(
              Lists.transform(ids, this::profile), Comparator.comparingDouble(Profile::domain));
      for (int id : ids) {
        domains[index][predicates.relationOf(id)] = profile(id).domainAgainst(narrowest);
      }
    }
    for (int relation = 0; relation < count; relation++) {
      factors.add(new Factor(1L << relation, growth(relation)));
      compositeKeys.add(compositeKeys(relation));
    }
    for (Spanning each : predicates.spanning()) {
      factors.add(new Factor(each.relations(), share(each)));
    }
    if (!hints.isEmpty()) {
      correct(hints);
    }
  }

  /// A correction holds for every larger join too, so those of smaller joins come first.
  private void correct(Hints hints) {
    var corrections = new ArrayList<>(hints.all(Hint.Rows.class));
    corrections.sort(Comparator.comparingInt(hint -> hint.tables().size()));
    for (Hint.Rows hint : corrections) {
      long relations = predicates.relationsReading(hint.tables());
      if (Long.bitCount(relations) > 1) {
        double estimate = rows(relations);
        factors.add(new Factor(relations, hint.correct(estimate) / estimate));
        hints.follow(hint);
      }
    }
  }

  /// The rows of one relation by itself.
  double rowsOf(int relation) {
    return estimator.rows(node(relation));
  }

  double rows(long relations) {
    double rows = 1;
    for (int index = 0; index < domains.length; index++) {
      rows *= equalShare(index, relations);
    }
    for (Factor factor : factors) {
      rows *= covers(relations, factor.relations()) ? factor.value() : 1;
    }
    for (List<Factor> corrections : compositeKeys) {
      for (Factor correction : corrections) {
        if (covers(relations, correction.relations())) {
          rows *= correction.value();
          break;
        }
      }
    }
    return Double.isNaN(rows) ? 1 : Math.clamp(rows, 1, MOST_ROWS);
  }

  Profile profile(int column) {
    Operand operand = predicates.operands().get(predicates.relationOf(column));
    if (operand.mark() != null && operand.mark().id() == column) {
      return Profile.of(2);
    }
    Profile own = estimator.profile(operand.node(), column);
    return operand.kind() == JoinKind.LEFT ? own.outerJoined() : own;
  }

  /// What an OR implies for single relations has thinned their rows already.
  private double share(Spanning spanning) {
    double share = selectivity.of(spanning.condition());
    if (spanning.condition() instanceof Expr.Or or) {
      for (long rest = spanning.relations() & ~predicates.attached(); rest != 0; rest &= rest - 1) {
        Expr implied = Conditions.implied(or, node(Long.numberOfTrailingZeros(rest)).columns());
        share /= Math.max(selectivity.of(implied), Double.MIN_NORMAL);
      }
    }
    return Math.min(share, 1);
  }

  /// Each smaller domain is taken to lie within the larger ones.
  private double equalShare(int classIndex, long relations) {
    long members = predicates.classes().get(classIndex).relations() & relations;
    if (Long.bitCount(members) < 2) {
      return 1;
    }
    double smallest = Double.MAX_VALUE;
    double product = 1;
    for (; members != 0; members &= members - 1) {
      double domain = domains[classIndex][Long.numberOfTrailingZeros(members)];
      smallest = Math.min(smallest, domain);
      product *= domain;
    }
    return smallest / product;
  }

  private List<Factor> compositeKeys(int relation) {
    var corrections = new ArrayList<Factor>();
    for (int earlier = 0; earlier < relation; earlier++) {
      long pair = 1L << relation | 1L << earlier;
      double product = 1;
      double largest = 1;
      for (int index = 0; index < domains.length; index++) {
        if (covers(predicates.classes().get(index).relations(), pair)) {
          double domain = Math.max(domains[index][relation], domains[index][earlier]);
          product *= domain;
          largest = Math.max(largest, domain);
        }
      }
      if (product > largest) {
        corrections.add(new Factor(pair, product / combinations(pair, largest, product)));
      }
    }
    return corrections;
  }

  /// The columns of a key are seldom independent: it has no more values than the smaller of its
  /// tables has rows.
  private double combinations(long relations, double largestDomain, double product) {
    double fewestRows = Double.MAX_VALUE;
    for (long rest = relations; rest != 0; rest &= rest - 1) {
      Node node = node(Long.numberOfTrailingZeros(rest));
      fewestRows = Math.min(fewestRows, estimator.unfilteredRows(node));
    }
    return Math.clamp(fewestRows, largestDomain, product);
  }

  /// By how much joining the relation multiplies the rows, before the graph's conditions.
  double growth(int relation) {
    Operand operand = predicates.operands().get(relation);
    if (!operand.isAttached()) {
      return rowsOf(relation);
    }
    long own = 1L << relation;
    double matches = rowsOf(relation);
    double product = 1;
    double largest = 1;
    double matchedShare = 1;
    for (Expr condition : operand.on()) {
      Spanning key = predicates.describe(condition);
      if (key.isKeyBetween(~own, own)) {
        int ownSide = key.oneSide() == own ? 0 : 1;
        Profile inner = selectivity.profile(condition.operands().get(ownSide));
        Profile outer = selectivity.profile(condition.operands().get(1 - ownSide));
        double domain = Math.max(inner.domain(), outer.domain());
        product *= domain;
        largest = Math.max(largest, domain);
        matchedShare = Math.min(matchedShare, inner.distinct() / domain);
      } else {
        matches *= selectivity.of(condition);
      }
    }
    matches /= combinations(own | predicates.prerequisites(relation), largest, product);
    matchedShare = Math.min(matchedShare, matches);
    return switch (operand.kind()) {
      case LEFT_SEMI -> matchedShare;
      case LEFT_ANTI -> Math.max(1 - matchedShare, Profile.LEAST_UNMATCHED_SHARE);
      case MARK -> 1;
      default -> matches + (1 - matchedShare);
    };
  }

  private Node node(int relation) {
    return predicates.operands().get(relation).node();
  }
}
