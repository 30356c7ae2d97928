package skein.storage;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import skein.storage.disk.Disk;

/// A disk in memory that fails at a chosen call, and that can lose whatever was not synced.
final class FaultyDisk implements Disk {
  enum Fault {
    /// One call fails, perhaps after doing its work in part or in full.
    ERROR,
    /// That call and all later ones fail, as if the process had died in it.
    CUT
  }

  private static final class File {
    byte[] bytes = new byte[0];
    byte[] durable = new byte[0];

    /// The bytes that a failed fsync gave up: still readable, but never written.
    final BitSet abandoned = new BitSet();
  }

  /// A change to a directory that is not yet synced. A null file removes the name.
  private record NameChange(Path directory, Map<Path, @Nullable File> names) {}

  private static final File DIRECTORY = new File();

  private final Random random;
  private final Map<Path, File> names = new TreeMap<>(Map.of(Path.of("/"), DIRECTORY));
  private final Map<Path, File> durableNames = new TreeMap<>(names);
  private final List<NameChange> unsynced = new ArrayList<>();
  private Fault fault = Fault.ERROR;
  private long callsUntilFault = Long.MAX_VALUE;
  private @Nullable String failedCall;
  private final Set<String> failedIn = new HashSet<>();
  private int syncCount;
  private int openFiles;
  private int mostOpenFiles;
  private boolean isFull;

  /// Runs before each fsync of a file, with no lock held.
  volatile Runnable beforeSync = () -> {};

  FaultyDisk(long seed) {
    random = new Random(seed);
  }

  /// Makes the `call`th call from now fail, counting from 1.
  synchronized void failAt(long call, Fault kind) {
    callsUntilFault = call;
    fault = kind;
    failedCall = null;
  }

  synchronized void heal() {
    failAt(Long.MAX_VALUE, Fault.ERROR);
  }

  synchronized void setFull(boolean full) {
    isFull = full;
  }

  synchronized @Nullable String failedCall() {
    return failedCall;
  }

  /// The names of the methods that were running when a call failed.
  synchronized Set<String> failedIn() {
    return Set.copyOf(failedIn);
  }

  synchronized int syncCount() {
    return syncCount;
  }

  synchronized int openFiles() {
    return openFiles;
  }

  synchronized int mostOpenFiles() {
    return mostOpenFiles;
  }

  /// The very array, so that a test can damage it.
  synchronized byte[] bytes(Path file) {
    return names.get(file).bytes;
  }

  /// Keeps what was synced, and a random part of the rest, in no particular order.
  synchronized void losePower() {
    unsynced.stream()
        .filter(_ -> random.nextBoolean())
        .forEach(change -> apply(change, durableNames));
    unsynced.clear();
    durableNames.keySet().removeIf(path -> !isReachable(path));
    names.clear();
    names.putAll(durableNames);
    for (File file : names.values()) {
      int synced = file.durable.length;
      int length = synced + random.nextInt(file.bytes.length - synced + 1);
      byte[] kept = Arrays.copyOf(file.bytes, random.nextBoolean() ? length : file.bytes.length);
      if (kept.length > synced && random.nextBoolean()) {
        int hole = random.nextInt(synced, kept.length);
        Arrays.fill(kept, hole, Math.min(kept.length, hole + 64), (byte) 0);
      }
      file.abandoned.stream().filter(at -> at < kept.length).forEach(at -> kept[at] = 0);
      file.abandoned.clear();
      file.bytes = kept;
      file.durable = kept;
    }
  }

  private boolean isReachable(Path path) {
    return path == null || (durableNames.containsKey(path) && isReachable(path.getParent()));
  }

  @Override
  public synchronized boolean exists(Path path) throws IOException {
    call("exists", () -> {});
    return names.containsKey(path);
  }

  @Override
  public synchronized void createDirectory(Path directory) throws IOException {
    call("createDirectory", () -> link(directory, DIRECTORY));
  }

  @Override
  public synchronized List<Path> list(Path directory) throws IOException {
    call("list", () -> {});
    return names.keySet().stream().filter(path -> directory.equals(path.getParent())).toList();
  }

  @Override
  public synchronized long size(Path file) throws IOException {
    call("size", () -> {});
    return find(file).bytes.length;
  }

  @Override
  public synchronized byte[] read(Path file, long offset, int length) throws IOException {
    call("read", () -> {});
    byte[] bytes = find(file).bytes;
    if (offset + length > bytes.length) {
      throw new EOFException();
    }
    return Arrays.copyOfRange(bytes, (int) offset, (int) offset + length);
  }

  @Override
  public synchronized Output append(Path path, long keptBytes) throws IOException {
    call(
        "append",
        () -> {
          if (!names.containsKey(path)) {
            link(path, new File());
          }
          File file = names.get(path);
          file.bytes = Arrays.copyOf(file.bytes, (int) keptBytes);
          file.durable =
              Arrays.copyOf(file.durable, (int) Math.min(keptBytes, file.durable.length));
          file.abandoned.clear((int) keptBytes, Integer.MAX_VALUE);
        });
    mostOpenFiles = Math.max(mostOpenFiles, ++openFiles);
    return new FileOutput(find(path));
  }

  @Override
  public synchronized void rename(Path from, Path to) throws IOException {
    var change = new HashMap<Path, @Nullable File>();
    change.put(from, null);
    change.put(to, find(from));
    call("rename", () -> change(new NameChange(to.getParent(), change)));
  }

  @Override
  public synchronized void delete(Path file) throws IOException {
    call("delete", () -> link(file, null));
  }

  @Override
  public synchronized void syncDirectory(Path directory) throws IOException {
    call(
        "syncDirectory",
        () -> {
          Predicate<NameChange> isHere = change -> change.directory().equals(directory);
          unsynced.stream().filter(isHere).forEach(change -> apply(change, durableNames));
          unsynced.removeIf(isHere);
        });
  }

  private final class FileOutput implements Output {
    private final File file;
    private boolean closed;

    FileOutput(File file) {
      this.file = file;
    }

    @Override
    public void write(byte[] bytes) throws IOException {
      synchronized (FaultyDisk.this) {
        if (isFull) {
          throw new IOException("No space left on device");
        }
        int count = callsUntilFault == 1 ? random.nextInt(bytes.length + 1) : bytes.length;
        call(
            "write",
            () -> {
              int end = file.bytes.length;
              file.bytes = Arrays.copyOf(file.bytes, end + count);
              System.arraycopy(bytes, 0, file.bytes, end, count);
            });
      }
    }

    @Override
    public void sync() throws IOException {
      beforeSync.run();
      synchronized (FaultyDisk.this) {
        syncCount++;
        if (callsUntilFault == 1 && fault == Fault.ERROR) {
          file.abandoned.set(file.durable.length, file.bytes.length);
        }
        call("sync", () -> file.durable = file.bytes);
      }
    }

    @Override
    public void close() throws IOException {
      synchronized (FaultyDisk.this) {
        openFiles -= closed ? 0 : 1;
        closed = true;
        call("close", () -> {});
      }
    }
  }

  private void call(String name, Runnable effect) throws IOException {
    callsUntilFault--;
    if (callsUntilFault == 0) {
      failedCall = name;
      StackWalker.getInstance().forEach(frame -> failedIn.add(frame.getMethodName()));
      if (random.nextBoolean()) {
        effect.run();
      }
    }
    if (callsUntilFault == 0 || (callsUntilFault < 0 && fault == Fault.CUT)) {
      throw new FileSystemException(name, null, "injected fault");
    }
    effect.run();
  }

  private File find(Path path) throws NoSuchFileException {
    File file = names.get(path);
    if (file == null) {
      throw new NoSuchFileException(path.toString());
    }
    return file;
  }

  private void link(Path path, @Nullable File file) {
    change(new NameChange(path.getParent(), Collections.singletonMap(path, file)));
  }

  private void change(NameChange change) {
    apply(change, names);
    unsynced.add(change);
  }

  private static void apply(NameChange change, Map<Path, File> names) {
    change.names().forEach((path, file) -> names.compute(path, (_, _) -> file));
  }
}
