package skein.cluster.catalog;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import skein.cluster.store.Entry;
import skein.cluster.store.Expect;
import skein.cluster.store.MetaStore;
import skein.cluster.store.Query;
import skein.cluster.store.Reading;
import skein.cluster.store.Write;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.json.Json;

/// Appends edits to the catalog's log, reads them back, and folds them into the objects.
public final class CatalogLog {
  /// The most that one object may take, since it has to fit one key.
  public static final int MAX_OBJECT_BYTES = 1 << 20;

  /// A larger edit is staged in pieces of this size.
  private static final int PIECE_BYTES = 512 << 10;

  /// One key of the log.
  sealed interface Logged {
    record Inline(CatalogEdit edit) implements Logged {}

    record Staged(String transaction) implements Logged {}
  }

  private final MetaStore store;

  public CatalogLog(MetaStore store) {
    this.store = store;
  }

  public static String stampKey(long tableId) {
    return CatalogKeys.numbered(CatalogKeys.STAMPS, tableId);
  }

  public static String counterKey(long sequenceId) {
    return CatalogKeys.numbered(CatalogKeys.COUNTERS, sequenceId);
  }

  /// The keys that end with a relation, besides its definition.
  public static List<String> keysKeptFor(long relationId) {
    return List.of(
        CatalogKeys.numbered(CatalogKeys.STATISTICS, relationId),
        stampKey(relationId),
        counterKey(relationId));
  }

  /// What a new warehouse starts with.
  public static List<Write> initialWrites() {
    var schema = new CatalogObject.SchemaObject("public");
    return List.of(Write.putJson(CatalogKeys.VERSION, 0L), Write.putJson(schema.key(), schema));
  }

  /// Returns the two writes that make `edit` the catalog's `version`, after storing all that does
  /// not fit them under the name of `transaction`.
  public List<Write> stage(String transaction, long version, CatalogEdit edit) {
    byte[] json = Json.write(edit);
    Logged logged = new Logged.Inline(edit);
    if (json.length > PIECE_BYTES) {
      edit.put().forEach(CatalogLog::checkSize);
      discardStaged(transaction);
      for (int start = 0; start < json.length; start += PIECE_BYTES) {
        byte[] piece = Arrays.copyOfRange(json, start, Math.min(json.length, start + PIECE_BYTES));
        String key = CatalogKeys.numbered(CatalogKeys.stagedBy(transaction), start);
        store.write(List.of(Write.put(key, piece)));
      }
      logged = new Logged.Staged(transaction);
    }
    return List.of(
        Write.putJson(CatalogKeys.VERSION, version),
        Write.putJson(CatalogKeys.numbered(CatalogKeys.LOG, version), logged));
  }

  private static void checkSize(CatalogObject object) {
    if (Json.write(object).length > MAX_OBJECT_BYTES) {
      throw SqlError.of(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "one definition or comment cannot exceed %d bytes",
          MAX_OBJECT_BYTES);
    }
  }

  /// The edit that a key of the log, read at `revision`, stands for.
  CatalogEdit edit(Entry entry, long revision) {
    return switch (entry.json(Logged.class)) {
      case Logged.Inline(CatalogEdit edit) -> edit;
      case Logged.Staged(String transaction) -> {
        var json = new ByteArrayOutputStream();
        Query pieces = Query.prefix(CatalogKeys.stagedBy(transaction));
        store.readAt(revision, List.of(pieces)).all(0).forEach(p -> json.writeBytes(p.value()));
        yield Json.read(json.toByteArray(), CatalogEdit.class);
      }
    };
  }

  /// Folds the edits that were committed at or before `floor`. Coordinators may do so at once.
  public void fold(long floor) {
    Reading log = store.read(List.of(Query.prefix(CatalogKeys.LOG)));
    for (Entry entry : log.all(0)) {
      if (entry.modRevision() > floor || !fold(entry, edit(entry, log.revision()))) {
        return;
      }
    }
  }

  /// Returns false if another coordinator was first.
  private boolean fold(Entry entry, CatalogEdit edit) {
    var writes = new LinkedHashMap<String, Write>();
    edit.droppedKeys().forEach(key -> writes.put(key, Write.delete(key)));
    edit.put().forEach(object -> writes.put(object.key(), Write.putJson(object.key(), object)));
    var ordered = new ArrayList<>(writes.values());
    for (Write write : writes.values()) {
      if (write.value() == null && write.key().startsWith(CatalogKeys.RELATIONS)) {
        long tableId = CatalogKeys.number(CatalogKeys.RELATIONS, write.key());
        keysKeptFor(tableId).forEach(key -> ordered.add(Write.delete(key)));
      }
    }
    ordered.add(Write.delete(entry.key()));
    for (List<Write> group : Write.inGroups(ordered)) {
      var marked = new ArrayList<>(group);
      marked.add(Write.putJson(CatalogKeys.FOLDED, entry.modRevision()));
      if (store.write(List.of(Expect.unchanged(entry)), marked).isEmpty()) {
        return false;
      }
    }
    return true;
  }

  /// Deletes the staged pieces that the log does not name, of the transactions that have ended.
  ///
  /// @param hasEnded is true only if the transaction can no longer commit
  public void discardAbandoned(Predicate<String> hasEnded) {
    Set<String> ended =
        store.read(List.of(Query.keys(CatalogKeys.STAGED))).all(0).stream()
            .map(piece -> piece.keyAfter(CatalogKeys.STAGED))
            .map(name -> name.substring(0, name.indexOf('/')))
            .distinct()
            .filter(hasEnded)
            .collect(Collectors.toCollection(HashSet::new));
    if (ended.isEmpty()) {
      return;
    }
    for (Entry entry : store.read(List.of(Query.prefix(CatalogKeys.LOG))).all(0)) {
      if (entry.json(Logged.class) instanceof Logged.Staged(String transaction)) {
        ended.remove(transaction);
      }
    }
    ended.forEach(this::discardStaged);
  }

  private void discardStaged(String transaction) {
    List<Entry> pieces = store.read(List.of(Query.keys(CatalogKeys.stagedBy(transaction)))).all(0);
    Write.inGroups(pieces.stream().map(piece -> Write.delete(piece.key())).toList())
        .forEach(store::write);
  }
}
