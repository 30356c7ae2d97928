package skein.integration.bench.crash;

import skein.integration.harness.FlightSession;

/// What a [Client] does over and over.
interface Job {
  /// After a failure, the session may be in a transaction.
  void runOnce(FlightSession session);
}
