package skein.engine.collect;

import org.jspecify.annotations.Nullable;
import skein.core.plan.AggregateCall;
import skein.core.plan.Expr;
import skein.core.value.Bytes;
import skein.core.value.Datum;
import skein.core.value.Int128;
import skein.engine.memory.MemoryAccount;
import skein.engine.pipeline.Cancellation;
import skein.engine.pipeline.QueryContext;
import skein.engine.vector.Batch;
import skein.engine.vector.FixedVector;
import skein.engine.vector.Vector;
import skein.engine.vector.VectorBuilder;

/// The results of one call for some groups or frames, charged to the query while they are made. For
/// one thread.
public final class CollectedColumn implements AutoCloseable {
  private static final long FULL_BYTES = 1 << 20;
  private static final long CHARGE_STEP_BYTES = 1 << 16;

  /// A value is held by a buffer that doubles, and then copied to the column.
  private static final int COPIES = 3;

  private final AggregateCall call;
  private final Collector collector;
  private final Cancellation cancellation;
  private final MemoryAccount.Reservation reservation;
  private final Expr[] arguments;
  private VectorBuilder values;
  private @Nullable Datum last;
  private long keptBytes;
  private long chargedBytes;

  /// @param call its arguments are constants and columns of the rows
  public CollectedColumn(AggregateCall call, QueryContext context) {
    this.call = call;
    this.collector = Collector.of(call, context);
    this.cancellation = context.cancellation();
    this.reservation = context.memory().reservation();
    this.arguments = call.arguments().toArray(Expr[]::new);
    this.values = new VectorBuilder(call.type(), 0);
  }

  /// Whether a row is one of those that `call` collects.
  public static boolean takes(AggregateCall call, Batch rows, int row) {
    boolean meetsCondition =
        switch (call.arguments().getLast()) {
          case Expr.Input(int column, _) ->
              !rows.column(column).isNull(row)
                  && ((FixedVector) rows.column(column)).values()[row] != 0;
          case Expr constant ->
              ((Expr.Constant) constant).value() instanceof Int128 truth && truth.asBoolean();
        };
    return meetsCondition
        && (call.kind().family() == AggregateCall.Family.ALL_ROWS
            || !rows.column(((Expr.Input) call.arguments().getFirst()).index()).isNull(row));
  }

  /// Appends the call's value for `rows`, which is NULL if there are none.
  public void append(GroupRows rows) {
    last = rows.size() == 0 ? null : collector.collect(new Arguments(rows));
    repeatLast();
  }

  /// Appends once more the value that was computed last.
  public void repeatLast() {
    keptBytes = 0;
    values.append(last);
    charge();
  }

  /// Whether the values should be passed on before more are added.
  public boolean isFull() {
    return values.sizeBytes() > FULL_BYTES;
  }

  /// The values since the last call.
  public Vector take() {
    Vector taken = values.build();
    values = new VectorBuilder(call.type(), values.size());
    return taken;
  }

  private void charge() {
    long bytes = values.sizeBytes() + COPIES * keptBytes;
    if (Math.abs(bytes - chargedBytes) >= CHARGE_STEP_BYTES) {
      cancellation.check();
      reservation.resize(bytes);
      chargedBytes = bytes;
    }
  }

  @Override
  public void close() {
    reservation.close();
  }

  private final class Arguments implements GroupRows {
    private final GroupRows rows;
    private final boolean keepsValues = collector.keepsValues();

    Arguments(GroupRows rows) {
      this.rows = rows;
    }

    @Override
    public long size() {
      return rows.size();
    }

    @Override
    public @Nullable Datum get(int argument, long position) {
      Datum value =
          arguments[argument] instanceof Expr.Input input
              ? rows.get(input.index(), position)
              : ((Expr.Constant) arguments[argument]).value();
      if (keepsValues) {
        long before = keptBytes;
        keptBytes += value instanceof Bytes bytes ? bytes.length() : 2 * Long.BYTES;
        if (keptBytes / CHARGE_STEP_BYTES != before / CHARGE_STEP_BYTES) {
          charge();
        }
      }
      return value;
    }
  }
}
