/// `skein bench sqllogic` and `skein bench fuzz`, which look for wrong answers.
///
/// The first replays SQLite's logic tests: a [LogicScript] is read from the corpus and run by a
/// [LogicRun]. The second makes [RandomTables] and [RandomQueries], and a [FuzzRound] sends them to
/// Skein and to PostgreSQL. Both count in a [Tally].
@NullMarked
package skein.integration.bench.answers;

import org.jspecify.annotations.NullMarked;
