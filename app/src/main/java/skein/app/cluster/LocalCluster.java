package skein.app.cluster;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.app.cluster.Member.Role;
import skein.app.server.AdministratorPassword;
import skein.app.server.PrivateFiles;
import skein.cluster.Cluster;
import skein.cluster.store.EtcdMetaStore;
import skein.cluster.store.EtcdOptions;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.json.Json;

/// Starts and stops the members of a local cluster.
public final class LocalCluster {
  public static final String HOST = "127.0.0.1";
  public static final String ETCD_USER = "root";
  public static final String ETCD_PASSWORD_VARIABLE = "SKEIN_ETCD_PASSWORD";

  private static final String LAYOUT_FILE = "cluster.json";
  private static final long LEAST_MEGABYTES = 512;

  private final Path directory;
  private final Layout layout;

  private LocalCluster(Path directory, Layout layout) throws IOException {
    this.directory = directory.toRealPath();
    this.layout = layout;
  }

  public static boolean existsIn(Path directory) {
    return Files.exists(directory.resolve(LAYOUT_FILE));
  }

  public static LocalCluster open(Path directory) throws IOException {
    if (!existsIn(directory)) {
      throw SqlError.of(SqlState.UNDEFINED_FILE, "there is no cluster in %s", directory);
    }
    Layout layout = Json.read(Files.readAllBytes(directory.resolve(LAYOUT_FILE)), Layout.class);
    if (layout.version() != Layout.VERSION) {
      throw SqlError.unsupported("version " + layout.version() + " of " + LAYOUT_FILE);
    }
    return new LocalCluster(directory, layout);
  }

  /// The layout is stored only if the cluster can start, so that a second try can choose other
  /// ports.
  public static LocalCluster create(Path directory, Layout layout) throws IOException {
    EtcdProgram.find();
    PrivateFiles.createDirectories(directory);
    try (Stream<Path> entries = Files.list(directory)) {
      if (entries.anyMatch(entry -> !entry.endsWith("lost+found"))) {
        throw SqlError.of(
            SqlState.OBJECT_IN_USE, "%s is not empty, and holds no cluster", directory);
      }
    }
    var cluster = new LocalCluster(directory, layout);
    cluster.requireFreePorts();
    PrivateFiles.write(directory.resolve(LAYOUT_FILE), Json.write(layout));
    return cluster;
  }

  public Layout layout() {
    return layout;
  }

  public List<Member> members() {
    return Stream.of(List.of(etcd()), coordinators(), segments()).flatMap(List::stream).toList();
  }

  /// The first coordinator makes the administrator.
  public AdministratorPassword password() {
    return new AdministratorPassword(coordinators().getFirst().directory());
  }

  /// Starts the members that are down, and returns when they serve.
  ///
  /// @param memory each JVM's cap, or null to share half of this machine's memory among them
  public void up(@Nullable String memory, Consumer<Member> onStart)
      throws IOException, InterruptedException {
    try (var _ = lock()) {
      requireFreePorts();
      String etcdPassword = PrivateFiles.secret(directory.resolve("etcd.password"));
      start(List.of(etcd()), EtcdProgram::command, onStart);
      prepareEtcd(etcdPassword);

      String cap = memory == null ? memoryShare() : memory;
      Function<Member, ProcessBuilder> command = member -> command(member, cap, etcdPassword);
      var first = new ArrayList<>(segments());
      first.add(coordinators().getFirst());
      start(first, command, onStart);
      start(coordinators(), command, onStart);
      for (Member coordinator : coordinators()) {
        password().saveFor(coordinator.port());
      }
    }
  }

  public void down() throws IOException, InterruptedException {
    try (var _ = lock()) {
      Member.stop(coordinators());
      Member.stop(segments());
      Member.stop(List.of(etcd()));
    }
  }

  private static void start(
      List<Member> members, Function<Member, ProcessBuilder> command, Consumer<Member> onStart)
      throws IOException, InterruptedException {
    var started = new LinkedHashMap<Member, Process>();
    for (Member member : members) {
      if (member.process().isEmpty()) {
        onStart.accept(member);
        started.put(member, member.start(command.apply(member)));
      }
    }
    for (var entry : started.entrySet()) {
      entry.getKey().awaitReady(entry.getValue());
    }
  }

  /// Each step can be repeated, so an interrupted first start is completed by the next.
  private void prepareEtcd(String password) {
    List<URI> endpoints = List.of(EtcdProgram.endpoint(etcd()));
    EtcdMetaStore.enableAuthentication(endpoints, password);
    try (var store = EtcdMetaStore.connect(new EtcdOptions(endpoints, ETCD_USER, password, null))) {
      Cluster.create(store, layout.segments(), Cluster.defaultShardCount(layout.segments()));
    }
  }

  private ProcessBuilder command(Member member, String memory, String etcdPassword) {
    var command =
        new ProcessBuilder(
            requireNonNull(System.getProperty("skein.launcher"), "bin/skein sets skein.launcher"),
            member.role().toString(),
            "--data",
            member.directory().toString(),
            "--etcd=" + EtcdProgram.endpoint(etcd()),
            "--listen=" + HOST + ":" + member.port(),
            "--memory=" + memory,
            member.role() == Role.SEGMENT ? "--id=" + member.index() : "--name=" + member.name());
    Map<String, String> environment = command.environment();
    environment.put("SKEIN_CLASSPATH", System.getProperty("java.class.path"));
    environment.put(ETCD_PASSWORD_VARIABLE, etcdPassword);
    if (member.role() == Role.SEGMENT) {
      environment.remove(AdministratorPassword.VARIABLE);
    }
    return command;
  }

  private String memoryShare() {
    long total =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    long megabytes = (total >> 20) / 2 / (layout.segments() + layout.coordinators());
    return Math.max(LEAST_MEGABYTES, megabytes) + "m";
  }

  private void requireFreePorts() throws IOException {
    for (Member member : members()) {
      if (member.process().isEmpty()) {
        member.requireFreePort();
      }
    }
  }

  /// Waits for other commands on this cluster. Closing the channel lets the next one in.
  private FileChannel lock() throws IOException {
    var channel = FileChannel.open(directory.resolve("cluster.lock"), CREATE, WRITE);
    channel.lock();
    return channel;
  }

  private Member etcd() {
    return Member.of(Role.ETCD, 0, layout.etcdPort(), directory);
  }

  private List<Member> coordinators() {
    return IntStream.range(0, layout.coordinators())
        .mapToObj(i -> Member.of(Role.COORDINATOR, i, layout.coordinatorPort(i), directory))
        .toList();
  }

  private List<Member> segments() {
    return IntStream.range(0, layout.segments())
        .mapToObj(i -> Member.of(Role.SEGMENT, i, layout.segmentPort(i), directory))
        .toList();
  }
}
