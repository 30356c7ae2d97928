package skein.cluster.store;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static skein.cluster.store.EtcdConnection.bytes;

import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.kv.TxnResponse;
import io.etcd.jetcd.op.Cmp;
import io.etcd.jetcd.op.CmpTarget;
import io.etcd.jetcd.op.Op;
import io.etcd.jetcd.options.DeleteOption;
import io.etcd.jetcd.options.GetOption;
import io.etcd.jetcd.options.PutOption;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import skein.core.error.SqlError;
import skein.core.error.SqlState;

/// The store of a cluster. Each call is one etcd transaction.
public final class EtcdMetaStore implements MetaStore {
  private static final String ROOT = "root";
  private static final long LATEST = 0;

  private final EtcdConnection etcd;

  private EtcdMetaStore(EtcdConnection etcd) {
    this.etcd = etcd;
  }

  /// Connects and logs in, so that a wrong address or password shows at once.
  public static EtcdMetaStore connect(EtcdOptions options) {
    var store = new EtcdMetaStore(EtcdConnection.open(options));
    try {
      var _ = store.get("/skein/");
      return store;
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
  }

  /// Makes a new etcd ask for credentials, with the one user `root`. Does nothing if it asks
  /// already, and fails with 08006 while it is not up.
  public static void enableAuthentication(List<URI> endpoints, String rootPassword) {
    ByteSequence root = bytes(ROOT);
    List<Function<Client, CompletableFuture<?>>> steps =
        List.of(
            client -> client.getAuthClient().userAdd(root, bytes(rootPassword)),
            client -> client.getAuthClient().roleAdd(root),
            client -> client.getAuthClient().userGrantRole(root, root),
            client -> client.getAuthClient().authEnable());
    try (EtcdConnection etcd = EtcdConnection.anonymous(endpoints)) {
      for (Function<Client, CompletableFuture<?>> step : steps) {
        try {
          etcd.once(step::apply);
        } catch (SqlError e) {
          if (EtcdConnection.says(e, "user name is empty")) {
            return;
          }
          if (!EtcdConnection.says(e, "already exists")) {
            throw e;
          }
        }
      }
    }
  }

  @Override
  public Reading read(List<Query> queries) {
    TxnResponse response = fetch(LATEST, queries);
    return reading(response.getHeader().getRevision(), response);
  }

  @Override
  public Reading readAt(long revision, List<Query> queries) {
    checkArgument(revision > 0, "no revision %s", revision);
    return reading(revision, fetch(revision, queries));
  }

  private TxnResponse fetch(long revision, List<Query> queries) {
    Op[] gets = queries.stream().map(query -> toGet(query, revision)).toArray(Op[]::new);
    return etcd.patiently(client -> client.getKVClient().txn().Then(gets).commit());
  }

  private static Op toGet(Query query, long revision) {
    return Op.get(
        bytes(query.key()),
        GetOption.builder()
            .isPrefix(query.isPrefix())
            .withKeysOnly(query.keysOnly())
            .withMinModRevision(query.changedAfter() == 0 ? 0 : query.changedAfter() + 1)
            .withRevision(revision)
            .build());
  }

  private static Reading reading(long revision, TxnResponse response) {
    return new Reading(
        revision,
        response.getGetResponses().stream()
            .map(answer -> answer.getKvs().stream().map(EtcdMetaStore::toEntry).toList())
            .toList());
  }

  private static Entry toEntry(KeyValue pair) {
    return new Entry(
        pair.getKey().toString(UTF_8),
        pair.getValue().getBytes(),
        pair.getCreateRevision(),
        pair.getModRevision());
  }

  @Override
  public OptionalLong write(List<Expect> expected, List<Write> writes) {
    Contract.checkLimits(expected, writes);
    Cmp[] compares = expected.stream().map(EtcdMetaStore::toCompare).toArray(Cmp[]::new);
    Op[] operations = writes.stream().map(EtcdMetaStore::toOperation).toArray(Op[]::new);
    TxnResponse response =
        etcd.once(client -> client.getKVClient().txn().If(compares).Then(operations).commit());
    return response.isSucceeded()
        ? OptionalLong.of(response.getHeader().getRevision())
        : OptionalLong.empty();
  }

  private static Cmp toCompare(Expect expect) {
    return new Cmp(bytes(expect.key()), Cmp.Op.EQUAL, CmpTarget.modRevision(expect.modRevision()));
  }

  private static Op toOperation(Write write) {
    return write.value() == null
        ? Op.delete(bytes(write.key()), DeleteOption.DEFAULT)
        : Op.put(
            bytes(write.key()),
            ByteSequence.from(write.value()),
            PutOption.builder().withLeaseId(write.lease()).build());
  }

  @Override
  public long grantLease(Duration silence) {
    return etcd.patiently(client -> client.getLeaseClient().grant(silence.toSeconds())).getID();
  }

  @Override
  public boolean renew(long lease) {
    return ifLeaseLives(() -> etcd.once(client -> client.getLeaseClient().keepAliveOnce(lease)));
  }

  @Override
  public void revoke(long lease) {
    var _ = ifLeaseLives(() -> etcd.once(client -> client.getLeaseClient().revoke(lease)));
  }

  private static boolean ifLeaseLives(Runnable request) {
    try {
      request.run();
      return true;
    } catch (SqlError e) {
      if (EtcdConnection.isLeaseEnded(e)) {
        return false;
      }
      throw e;
    }
  }

  @Override
  public void compact(long revision) {
    try {
      etcd.once(client -> client.getKVClient().compact(revision));
    } catch (SqlError e) {
      // Another coordinator may have compacted further.
      if (e.state() != SqlState.SNAPSHOT_TOO_OLD) {
        throw e;
      }
    }
  }

  @Override
  public void close() {
    etcd.close();
  }
}
