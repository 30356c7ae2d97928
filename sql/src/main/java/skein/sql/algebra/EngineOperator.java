package skein.sql.algebra;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.ReturnTypes;
import skein.core.type.SqlType;
import skein.engine.function.Implementation;
import skein.engine.function.Overload;
import skein.engine.function.Volatility;

/// One of the engine's functions, operators or casts, with the result type of one call.
public final class EngineOperator extends SqlFunction {
  private static final Map<String, Strong.Policy> POLICIES = new ConcurrentHashMap<>();

  private final Overload overload;

  EngineOperator(Overload overload, SqlType result) {
    super(
        overload.id(),
        SqlKind.OTHER_FUNCTION,
        ReturnTypes.explicit(Types.of(result)),
        null,
        null,
        SqlFunctionCategory.SYSTEM);
    this.overload = overload;
  }

  public Overload overload() {
    return overload;
  }

  @Override
  public boolean isDeterministic() {
    return overload.volatility() != Volatility.VOLATILE;
  }

  @Override
  public Supplier<Strong.Policy> getStrongPolicyInference() {
    return () -> isNullOnlyForNull(overload) ? Strong.Policy.ANY : Strong.Policy.AS_IS;
  }

  /// Whether the result is NULL exactly when an argument is.
  public static boolean isNullOnlyForNull(Overload overload) {
    return POLICIES.computeIfAbsent(overload.id(), _ -> policy(overload.implementation()))
        == Strong.Policy.ANY;
  }

  private static Strong.Policy policy(Implementation implementation) {

    return implementation.acceptsNulls() || implementation.canReturnNull()
        ? Strong.Policy.AS_IS
        : Strong.Policy.ANY;
  }
}
