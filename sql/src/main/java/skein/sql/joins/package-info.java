/// Chooses the order of joins, their keys and the side that builds.
///
/// A [skein.sql.joins.JoinGraph] holds the relations and conditions of adjacent joins in no order.
/// `Predicates` derives and places the conditions, `JoinSizes` estimates any subset of the
/// relations, `JoinSearch` finds the cheapest tree, and `JoinBuilder` makes its nodes. A set of
/// relations is a `long`, with a bit for each.
@NullMarked
package skein.sql.joins;

import org.jspecify.annotations.NullMarked;
