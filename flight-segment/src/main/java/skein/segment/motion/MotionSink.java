package skein.segment.motion;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.io.Writer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import skein.cluster.ShardMap;
import skein.core.catalog.Column;
import skein.core.plan.Slice;
import skein.core.type.SqlType;
import skein.engine.hash.DistributionHash;
import skein.engine.memory.MemoryAccount;
import skein.engine.pipeline.BatchSink;
import skein.engine.pipeline.QueryContext;
import skein.engine.vector.Batch;
import skein.engine.vector.BatchBuffer;
import skein.engine.vector.BatchBuilder;
import skein.engine.vector.FixedVector;
import skein.engine.vector.RowSplitter;
import skein.engine.vector.Rows;

/// The sending end of a motion. Each worker collects rows for each destination until they are worth
/// a message.
public final class MotionSink implements BatchSink {
  /// Flight moves messages of this size more than twice as fast as those of 32 KB.
  private static final long MESSAGE_BYTES = 256 << 10;

  /// A message also leaves when it has the rows of this many full batches.
  private static final int MESSAGE_BATCHES = 4;

  private final List<SqlType> types;
  private final List<MotionChannel> receivers;
  private final ShardMap shardMap;
  private final QueryContext context;

  private final Slice.Motion motion;

  private final AtomicInteger openReceivers;
  private final CompletableFuture<Boolean> unwanted = new CompletableFuture<>();
  private final LongAdder sentBytes = new LongAdder();

  /// @param receivers a single one, or one for each segment in their order
  public MotionSink(
      Slice.Motion motion,
      List<SqlType> types,
      List<MotionChannel> receivers,
      ShardMap shardMap,
      QueryContext context) {
    checkArgument(
        receivers.size() == 1 || !(motion instanceof Slice.Motion.Gather),
        "a gather has one receiver");
    this.types = types;
    this.receivers = receivers;
    this.shardMap = shardMap;
    this.context = context;
    this.motion = motion;
    this.openReceivers = new AtomicInteger(receivers.size());
    for (MotionChannel receiver : receivers) {
      receiver.onClose(this::receiverClosed);
    }
  }

  private void receiverClosed() {
    if (openReceivers.decrementAndGet() == 0) {
      unwanted.complete(true);
    }
  }

  /// Runs `action` once no receiver wants more rows.
  public void onUnwanted(Runnable action) {
    var _ = unwanted.thenRun(action);
  }

  @Override
  public Writer open() {
    boolean splits =
        motion instanceof Slice.Motion.Redistribute || motion instanceof Slice.Motion.ToOwner;
    return splits && receivers.size() > 1 ? new Splitting() : new Copying();
  }

  /// Tells the receivers that they have all rows.
  public void end() {
    receivers.forEach(MotionChannel::end);
  }

  public long sentBytes() {
    return sentBytes.sum();
  }

  /// Gives `taker` the rows and their size, halved until they are at most [#MESSAGE_BYTES] or one
  /// row.
  private static void inPieces(Batch batch, ObjLongConsumer<Batch> taker) {
    long bytes = batch.sizeBytes();
    int half = batch.rowCount() / 2;
    if (bytes <= MESSAGE_BYTES || half == 0) {
      taker.accept(batch, bytes);
      return;
    }
    var buffer = new BatchBuffer();
    inPieces(buffer.pick(batch, Rows.range(0, half)), taker);
    inPieces(buffer.pick(batch, Rows.range(half, batch.rowCount() - half)), taker);
  }

  private final class Copying implements Writer {
    private final Message message = new Message(receivers);

    @Override
    public boolean accept(Batch batch) {
      inPieces(
          batch,
          (piece, bytes) -> {
            message.builder(piece.rowCount()).append(piece);
            message.grown(bytes);
          });
      return !unwanted.isDone();
    }

    @Override
    public void finish() {
      message.send();
    }
  }

  private final class Splitting implements Writer {
    private final List<Integer> keyColumns =
        motion instanceof Slice.Motion.Redistribute(var keys) ? keys : List.of();
    private final List<SqlType> keyTypes = keyColumns.stream().map(types::get).toList();
    private final int[] primaries =
        shardMap.shards().stream().mapToInt(ShardMap.Shard::primary).toArray();
    private final List<Message> messages =
        receivers.stream().map(receiver -> new Message(List.of(receiver))).toList();
    private final RowSplitter splitter = new RowSplitter(receivers.size());
    private int[] destinations = new int[0];
    private int turn = ThreadLocalRandom.current().nextInt(receivers.size());

    @Override
    public boolean accept(Batch batch) {
      inPieces(batch, this::split);
      return !unwanted.isDone();
    }

    private void split(Batch batch, long bytes) {
      chooseDestinations(batch);
      long bytesPerRow = bytes / batch.rowCount();
      splitter.split(
          batch.rowCount(),
          destinations,
          (receiver, rows, count) -> {
            Message message = messages.get(receiver);
            message.builder(count).append(batch, rows, count);
            message.grown(count * bytesPerRow);
          });
    }

    private void chooseDestinations(Batch batch) {
      int rowCount = batch.rowCount();
      if (destinations.length < rowCount) {
        destinations = new int[rowCount];
      }
      if (motion instanceof Slice.Motion.ToOwner(int column)) {
        chooseOwners((FixedVector) batch.column(column), rowCount);
      } else if (keyColumns.isEmpty()) {
        for (int row = 0; row < rowCount; row++) {
          destinations[row] = nextTurn();
        }
      } else {
        DistributionHash.shards(keyTypes, batch.select(keyColumns), primaries.length, destinations);
        for (int row = 0; row < rowCount; row++) {
          destinations[row] = primaries[destinations[row]];
        }
      }
    }

    private void chooseOwners(FixedVector rowIds, int rowCount) {
      for (int row = 0; row < rowCount; row++) {
        destinations[row] =
            rowIds.isNull(row)
                ? nextTurn()
                : primaries[(int) (rowIds.values()[row] >>> Column.ROW_ID_SHARD_SHIFT)];
      }
    }

    private int nextTurn() {
      turn = turn + 1 == receivers.size() ? 0 : turn + 1;
      return turn;
    }

    @Override
    public void finish() {
      messages.forEach(Message::send);
    }
  }

  /// The rows that one worker has collected for some receivers.
  private final class Message {
    private final List<MotionChannel> channels;
    private final MemoryAccount.Reservation memory = context.memory().reservation();
    private @Nullable BatchBuilder builder;
    private long sizeBytes;
    private int lastRowCount;

    Message(List<MotionChannel> channels) {
      this.channels = channels;
    }

    BatchBuilder builder(int newRows) {
      if (builder == null) {
        // Sized by the last message, with a margin, so that a steady stream never regrows arrays.
        builder = new BatchBuilder(types, Math.max(newRows, lastRowCount + lastRowCount / 16));
      }
      return builder;
    }

    void grown(long bytes) {
      BatchBuilder rows = requireNonNull(builder);
      sizeBytes += bytes;
      memory.resize(rows.sizeBytes());
      if (sizeBytes >= MESSAGE_BYTES
          || rows.rowCount() >= MESSAGE_BATCHES * context.settings().batchRows()) {
        send();
      }
    }

    void send() {
      if (builder == null) {
        return;
      }
      Batch batch = builder.build();
      for (MotionChannel channel : channels) {
        if (channel.send(batch)) {
          sentBytes.add(sizeBytes);
        }
      }
      context.cancellation().check();
      lastRowCount = batch.rowCount();
      builder = null;
      sizeBytes = 0;
      memory.close();
    }
  }
}
