/// `skein bench crash`: a bank whose processes keep dying.
///
/// Each [Teller] moves money between accounts and tells the [Ledger] what the warehouse answered.
/// Each [Auditor] reads all tables in one snapshot, and the ledger checks them against each other
/// and against those answers. The [Caretaker] keeps storage busy, so that kills also land in
/// merges, checkpoints and tier moves. [CrashTrial] does the killing.
@NullMarked
package skein.integration.bench.crash;

import org.jspecify.annotations.NullMarked;
