package skein.integration.bench.crash;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Iterators;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.integration.harness.FlightSession;
import skein.integration.harness.Warehouse;

/// Runs the clients, and kills and restarts processes under them.
public final class CrashTrial {
  private static final int TRANSFERS_BETWEEN_KILLS = 25;
  private static final int AUDITS_BETWEEN_KILLS = 2;
  private static final int MOST_MILLIS_BEFORE_A_KILL = 1_000;
  private static final int MOST_MILLIS_DOWN = 1_000;
  private static final Duration AUDIT_PAUSE = Duration.ofMillis(250);
  private static final Duration CHORE_PAUSE = Duration.ofMillis(500);
  private static final Duration STANDSTILL = Duration.ofMinutes(2);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(20);

  private final Warehouse warehouse;
  private final Bank bank;
  private final Ledger ledger;
  private final Random random;
  private final PrintWriter progress;
  private final Multiset<String> failures = ConcurrentHashMultiset.create();
  private final Multiset<String> killed = TreeMultiset.create();
  private final List<Future<?>> clients = new ArrayList<>();
  private volatile boolean isEnding;

  public CrashTrial(Warehouse warehouse, Bank bank, long seed, PrintWriter progress) {
    this.warehouse = warehouse;
    this.bank = bank;
    this.ledger = new Ledger(bank);
    this.random = new Random(seed);
    this.progress = progress;
  }

  /// @throws SqlError if the warehouse breaks a promise
  public void run(int kills) throws IOException, SQLException, InterruptedException {
    bank.create(warehouse);
    try {
      startClients();
      for (int kill = 1; kill <= kills; kill++) {
        List<Warehouse.Node> victims = chooseVictims();
        awaitBusiness();
        Thread.sleep(random.nextInt(MOST_MILLIS_BEFORE_A_KILL));
        progress.printf(
            "Kill %d of %d, after %d transfers: %s%n",
            kill,
            kills,
            ledger.totals().acknowledged(),
            victims.stream().map(Warehouse.Node::name).collect(Collectors.joining(", ")));
        warehouse.kill(victims);
        victims.forEach(victim -> killed.add(victim.role()));
        Thread.sleep(random.nextInt(MOST_MILLIS_DOWN));
        warehouse.revive();
      }
      awaitBusiness();
      closeTheBooks();
    } catch (Violation e) {
      throw SqlError.of(SqlState.INTERNAL_ERROR, "%s", String.valueOf(e.getMessage()));
    } finally {
      isEnding = true;
    }
  }

  public void printSummary(PrintWriter out) {
    Ledger.Totals totals = ledger.totals();
    out.printf("Processes killed        %d (%s)%n", killed.size(), counts(killed));
    out.printf("Transfers acknowledged  %d%n", totals.acknowledged());
    out.printf("  rolled back or failed %d%n", totals.refused());
    out.printf(
        "  in doubt              %d, of which %d had committed%n",
        totals.inDoubt(), totals.committedInDoubt());
    out.printf("Failures                %d (%s)%n", failures.size(), counts(failures));
    out.printf("Audits                  %d%n", totals.audits());
    out.printf("%nNo loss and no torn read.%n");
  }

  private void startClients() throws IOException, InterruptedException {
    Iterator<Integer> ports = Iterators.cycle(warehouse.coordinatorPorts());
    for (int id = 0; id < bank.tellers(); id++) {
      start(
          ports.next(), new Teller(id, bank, ledger, new Random(random.nextLong())), Duration.ZERO);
    }
    start(ports.next(), new Auditor(ledger, /* inOneStatement= */ true), AUDIT_PAUSE);
    start(ports.next(), new Auditor(ledger, /* inOneStatement= */ false), AUDIT_PAUSE);
    start(ports.next(), new Caretaker(new Random(random.nextLong())), CHORE_PAUSE);
  }

  private void start(int port, Job job, Duration pause) {
    var client = new Client(warehouse, port, job, pause, failures);
    var task =
        new FutureTask<>(
            () -> {
              client.runUntil(() -> isEnding);
              return job;
            });
    clients.add(task);
    Thread.ofPlatform().daemon().start(task);
  }

  /// Mostly one process, but also two, or all of them.
  private List<Warehouse.Node> chooseVictims() throws IOException, InterruptedException {
    var nodes = new ArrayList<>(warehouse.nodes());
    for (Warehouse.Node node : nodes) {
      if (!node.state().equals("up")) {
        throw new Violation(node.name() + " ended without being killed");
      }
    }
    Collections.shuffle(nodes, random);
    int count =
        switch (random.nextInt(10)) {
          case 0 -> nodes.size();
          case 1, 2 -> 2;
          default -> 1;
        };
    return nodes.stream().limit(count).toList();
  }

  /// Waits until new transfers have been both made and audited.
  private void awaitBusiness() throws InterruptedException {
    int transfers = ledger.totals().acknowledged() + TRANSFERS_BETWEEN_KILLS;
    int audits = ledger.totals().audits() + AUDITS_BETWEEN_KILLS;
    await("transfers", () -> ledger.totals().acknowledged() >= transfers);
    await("audits", () -> ledger.totals().audits() >= audits);
  }

  /// Every client must get its answer, and no lock may outlive its transaction.
  private void closeTheBooks() throws IOException, InterruptedException {
    isEnding = true;
    await("the clients' last statements", () -> clients.stream().allMatch(Future::isDone));
    try (FlightSession session = warehouse.openSession(warehouse.port())) {
      List.of(
              "SET lock_timeout = " + STANDSTILL.toMillis(),
              "BEGIN",
              "LOCK TABLE accounts, transfers, tellers IN EXCLUSIVE MODE",
              "UPDATE accounts SET balance = balance",
              "UPDATE tellers SET booked = booked",
              "COMMIT")
          .forEach(session::execute);
      new Auditor(ledger, /* inOneStatement= */ true).runOnce(session);
      List<long[]> repeated =
          session.integers("SELECT ticket FROM transfers GROUP BY ticket HAVING count(*) > 1");
      if (!repeated.isEmpty()) {
        throw new Violation("a sequence repeated the value " + repeated.getFirst()[0]);
      }
    }
  }

  private void await(String what, BooleanSupplier condition) throws InterruptedException {
    var stopwatch = Stopwatch.createStarted();
    boolean holds;
    do {
      Thread.sleep(POLL_INTERVAL);
      holds = condition.getAsBoolean();
      for (Future<?> client : clients) {
        if (client.state() == Future.State.FAILED) {
          Throwables.throwIfUnchecked(client.exceptionNow());
          throw new IllegalStateException(client.exceptionNow());
        }
      }
      if (!holds && stopwatch.elapsed().compareTo(STANDSTILL) > 0) {
        throw new Violation(
            "waited %d s for %s; failures so far: %s"
                .formatted(STANDSTILL.toSeconds(), what, counts(failures)));
      }
    } while (!holds);
  }

  private static String counts(Multiset<String> names) {
    return TreeMultiset.create(names).entrySet().stream()
        .map(entry -> entry.getElement() + ": " + entry.getCount())
        .collect(Collectors.joining(", "));
  }
}
