/// Estimates of how many rows a plan returns, from the tables' row counts and their columns' ranges
/// and distinct counts. Values are taken to be spread evenly, and columns to be independent. An
/// estimate only ever chooses between plans that are all correct.
@NullMarked
package skein.sql.estimate;

import org.jspecify.annotations.NullMarked;
