package skein.cluster.catalog;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.cluster.store.Entry;
import skein.cluster.store.Expect;
import skein.cluster.store.MetaStore;
import skein.cluster.store.Query;
import skein.cluster.store.Reading;
import skein.cluster.store.Write;
import skein.core.catalog.Routine;

/// The jars of Java functions, each under the SHA-256 of its bytes. A jar is stored before its
/// function is committed, because that transaction may already call it on any segment. It stays
/// while the transaction holds it, or while a function that some snapshot can see names it.
public final class Jars {
  private static final int PIECE_BYTES = 512 << 10;

  private final MetaStore store;

  public Jars(MetaStore store) {
    this.store = store;
  }

  /// Stores a jar, and returns the key by whose deletion the transaction lets go of it.
  ///
  /// @param lease that of the transaction's coordinator
  public String put(String digest, byte[] jar, String transaction, long lease) {
    String hold = CatalogKeys.JAR_HOLDS + digest + "/" + transaction;
    store.write(List.of(Write.touch(CatalogKeys.JARS + digest), Write.touch(hold).under(lease)));
    Set<String> stored = Set.copyOf(pieceKeys(digest));
    for (int start = 0; start < jar.length; start += PIECE_BYTES) {
      String key = CatalogKeys.numbered(piecesOf(digest), start);
      if (!stored.contains(key)) {
        byte[] piece = Arrays.copyOfRange(jar, start, Math.min(jar.length, start + PIECE_BYTES));
        store.write(List.of(Write.put(key, piece)));
      }
    }
    return hold;
  }

  /// Null if the warehouse has no such jar.
  public byte @Nullable [] get(String digest) {
    var jar = new ByteArrayOutputStream();
    for (String key : pieceKeys(digest)) {
      Stream.ofNullable(store.get(key)).forEach(piece -> jar.writeBytes(piece.value()));
    }
    return jar.size() == 0 ? null : jar.toByteArray();
  }

  /// Deletes the jars that nothing needs. One that is stored again meanwhile stays.
  public void sweep() {
    Reading jars =
        store.read(List.of(Query.keys(CatalogKeys.JARS), Query.keys(CatalogKeys.JAR_HOLDS)));
    if (jars.all(0).isEmpty()) {
      return;
    }
    // The functions are read after the holds, since a transaction commits before it lets go.
    Set<String> needed = named();
    for (Entry hold : jars.all(1)) {
      String name = hold.keyAfter(CatalogKeys.JAR_HOLDS);
      needed.add(name.substring(0, name.indexOf('/')));
    }
    for (Entry jar : jars.all(0)) {
      String digest = jar.keyAfter(CatalogKeys.JARS);
      if (!needed.contains(digest)) {
        List<Write> deletes =
            Stream.concat(Stream.of(jar.key()), pieceKeys(digest).stream())
                .map(Write::delete)
                .toList();
        var _ = store.write(List.of(Expect.unchanged(jar)), deletes);
      }
    }
  }

  private Set<String> named() {
    Reading catalog =
        store.read(List.of(Query.prefix(CatalogKeys.ROUTINES), Query.prefix(CatalogKeys.LOG)));
    var objects = new ArrayList<CatalogObject>();
    catalog.all(0).forEach(entry -> objects.add(entry.json(CatalogObject.class)));
    var log = new CatalogLog(store);
    catalog.all(1).forEach(entry -> objects.addAll(log.edit(entry, catalog.revision()).put()));
    var digests = new HashSet<String>();
    for (CatalogObject object : objects) {
      if (object instanceof CatalogObject.RoutineObject(Routine routine)
          && routine.body() instanceof Routine.Java java) {
        digests.add(java.jar());
      }
    }
    return digests;
  }

  private List<String> pieceKeys(String digest) {
    return store.read(List.of(Query.keys(piecesOf(digest)))).all(0).stream()
        .map(Entry::key)
        .toList();
  }

  private static String piecesOf(String digest) {
    return CatalogKeys.JAR_PIECES + digest + "/";
  }
}
