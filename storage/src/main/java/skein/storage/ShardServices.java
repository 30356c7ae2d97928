package skein.storage;

import skein.storage.state.Ledger;

/// What the transactions of one shard work with.
record ShardServices(Ledger ledger, WriteMemory writeMemory, Thresholds thresholds) {}
