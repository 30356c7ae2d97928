package skein.sql.syntax;

import java.util.List;
import skein.core.error.SqlError.Position;
import skein.core.plan.PlanNode;

/// FOR UPDATE and its kin.
///
/// @param tables the items of FROM that it applies to; empty for all
public record Locking(
    Strength strength, List<Name> tables, PlanNode.Claim.Waiting waiting, Position at) {
  /// From the weakest up.
  public enum Strength {
    KEY_SHARE,
    SHARE,
    NO_KEY_UPDATE,
    UPDATE;

    /// The clause, as errors name it.
    @Override
    public String toString() {
      return "FOR " + name().replace('_', ' ');
    }
  }
}
