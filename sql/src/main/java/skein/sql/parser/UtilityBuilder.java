package skein.sql.parser;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.LockMode;
import skein.core.error.SqlError;
import skein.core.error.SqlError.Position;
import skein.core.error.SqlState;
import skein.core.settings.Isolation;
import skein.core.settings.TransactionModes;
import skein.core.value.Int128;
import skein.core.value.Interval;
import skein.engine.text.ValueText;
import skein.engine.time.Timestamps;
import skein.sql.command.Command.Control;
import skein.sql.syntax.Name;
import skein.sql.syntax.Option;
import skein.sql.syntax.TypeName;
import skein.sql.syntax.Utility;

/// Builds the statements about sessions, transactions and upkeep from their parse trees.
final class UtilityBuilder extends SqlBaseVisitor<Utility> {
  private final ExpressionBuilder expressions;

  UtilityBuilder(ExpressionBuilder expressions) {
    this.expressions = expressions;
  }

  @Override
  public Utility visitBegin(SqlParser.BeginContext tree) {
    return new Utility.Transaction(new Control.Begin(modes(tree.transactionModes())));
  }

  @Override
  public Utility visitFinish(SqlParser.FinishContext tree) {
    boolean chains = tree.CHAIN() != null && tree.NO() == null;
    boolean commits = tree.COMMIT() != null || tree.END() != null;
    return new Utility.Transaction(
        commits ? new Control.Commit(chains) : new Control.Rollback(chains));
  }

  @Override
  public Utility visitSavepoint(SqlParser.SavepointContext tree) {
    String name = Names.text(tree.identifier());
    return new Utility.Transaction(
        switch (tree.getStart().getType()) {
          case SqlParser.RELEASE -> new Control.Release(name);
          case SqlParser.ROLLBACK -> new Control.RollbackTo(name);
          default -> new Control.Savepoint(name);
        });
  }

  @Override
  public Utility visitSetModes(SqlParser.SetModesContext tree) {
    TransactionModes.Change modes = modes(tree.transactionModes());
    return tree.CHARACTERISTICS() != null
        ? new Utility.DefaultModes(modes, tree.LOCAL() != null)
        : new Utility.Transaction(new Control.SetModes(modes));
  }

  /// DEFERRABLE asks that a read-only transaction never fail to serialize, and none does.
  private static TransactionModes.Change modes(SqlParser.@Nullable TransactionModesContext list) {
    if (list == null) {
      return TransactionModes.Change.NONE;
    }
    Isolation isolation = null;
    Boolean isReadOnly = null;
    for (var mode : list.transactionMode()) {
      if (mode.isolationLevel() != null) {
        isolation = Isolation.valueOf(constantName(mode.isolationLevel()));
      } else if (mode.READ() != null) {
        isReadOnly = mode.ONLY() != null;
      }
    }
    return new TransactionModes.Change(isolation, isReadOnly);
  }

  private static String constantName(ParserRuleContext words) {
    return words.children.stream()
        .map(word -> Ascii.toUpperCase(word.getText()))
        .collect(Collectors.joining("_"));
  }

  @Override
  public Utility visitSet(SqlParser.SetContext tree) {
    var assignment = tree.assignment();
    Position at = Tokens.at(assignment);
    boolean isLocal = tree.LOCAL() != null;
    if (assignment.east != null) {
      return new Utility.Assign(Name.of("timezone", at), List.of(hoursEast(assignment)), isLocal);
    }
    if (assignment.SCHEMA() != null) {
      return new Utility.Assign(
          Name.of("search_path", at), List.of(Literals.string(assignment.string())), isLocal);
    }
    return new Utility.Assign(
        assignment.ZONE() != null ? Name.of("timezone", at) : Names.of(assignment.qualifiedName()),
        assignment.optionValue().stream().map(StatementBuilder::value).toList(),
        isLocal);
  }

  private static String hoursEast(SqlParser.AssignmentContext zone) {
    TypeName type = Names.type(zone.scalarType(), zone.intervalFields());
    if (!type.name().equals("interval")) {
      throw Tokens.syntaxError(zone.east.getStart());
    }
    var east =
        Interval.of((Int128) ValueText.parseInterval(Literals.string(zone.east), type.fields()));
    if (east.months() != 0 || east.days() != 0) {
      throw SqlError.of(
              SqlState.INVALID_PARAMETER_VALUE, "a time zone's interval cannot have months or days")
          .at(type.at());
    }
    return Double.toString((double) east.micros() / Timestamps.MICROS_PER_HOUR);
  }

  @Override
  public Utility visitReset(SqlParser.ResetContext tree) {
    return tree.ALL() != null
        ? new Utility.ResetAll()
        : new Utility.Assign(setting(tree.settingName()), List.of(), false);
  }

  @Override
  public Utility visitShow(SqlParser.ShowContext tree) {
    return new Utility.Show(tree.ALL() != null ? null : setting(tree.settingName()));
  }

  private static Name setting(SqlParser.SettingNameContext name) {
    return name.qualifiedName() != null
        ? Names.of(name.qualifiedName())
        : Name.of(name.ZONE() != null ? "timezone" : "transaction_isolation", Tokens.at(name));
  }

  @Override
  public Utility visitCallProcedure(SqlParser.CallProcedureContext tree) {
    return new Utility.Call(Names.of(tree.qualifiedName()), expressions.list(tree.expressions()));
  }

  @Override
  public Utility visitLockTable(SqlParser.LockTableContext tree) {
    return new Utility.Lock(
        tree.qualifiedName().stream().map(Names::of).toList(),
        tree.lockMode() == null
            ? LockMode.ACCESS_EXCLUSIVE
            : LockMode.valueOf(constantName(tree.lockMode())),
        tree.NOWAIT() == null);
  }

  @Override
  public Utility visitVacuum(SqlParser.VacuumContext tree) {
    var options = new ArrayList<>(StatementBuilder.options(tree.optionList()));
    tree.flags.forEach(flag -> options.add(new Option(flag.getText(), null, Tokens.at(flag))));
    return new Utility.Vacuum(StatementBuilder.targets(tree.analyzed()), options);
  }

  @Override
  public Utility visitCluster(SqlParser.ClusterContext tree) {
    return new Utility.Cluster(
        tree.qualifiedName() == null ? null : Names.of(tree.qualifiedName()),
        tree.identifier() == null ? null : Names.of(tree.identifier()));
  }

  @Override
  public Utility visitCheckpoint(SqlParser.CheckpointContext tree) {
    return new Utility.Checkpoint();
  }
}
