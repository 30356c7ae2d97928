package skein.sql;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import skein.core.catalog.QualifiedName;
import skein.core.settings.Settings;
import skein.core.type.SqlType;
import skein.core.value.Datum;
import skein.sql.algebra.Algebra;
import skein.sql.algebra.Rex;
import skein.sql.bind.Binder;
import skein.sql.bind.BoundProgram;
import skein.sql.bind.BoundQuery;
import skein.sql.command.Command;
import skein.sql.command.Command.Control;
import skein.sql.session.Maintenance;
import skein.sql.settings.Setting;
import skein.sql.settings.Variable;
import skein.sql.syntax.Name;
import skein.sql.syntax.Utility;

/// Binds the statements about the session, its transaction and the upkeep of tables.
final class UtilityBinder {
  private final Binder binder;
  private final Settings settings;

  UtilityBinder(Binder binder, Settings settings) {
    this.binder = binder;
    this.settings = settings;
  }

  BoundStatement bind(Utility statement) {
    return switch (statement) {
      case Utility.Transaction(Control control) -> just(control);
      case Utility.DefaultModes(var modes, boolean isLocal) ->
          just(
              new Command.Configure(
                  old -> old.edit(copy -> copy.defaultModes = copy.defaultModes.with(modes)),
                  isLocal));
      case Utility.Assign assign ->
          just(Variable.named(assign.setting()).assign(assign.values(), assign.isLocal()));
      case Utility.ResetAll _ -> just(new Command.Configure(Settings::reset, false));
      case Utility.Show show ->
          show.setting() == null ? showAll() : show(Variable.named(show.setting()));
      case Utility.Call call -> just(call(call));
      case Utility.Lock lock -> new BoundStatement.Action(later -> Maintenance.lock(lock, later));
      case Utility.Vacuum vacuum ->
          new BoundStatement.Action(later -> Maintenance.vacuum(vacuum, later));
      case Utility.Cluster cluster ->
          new BoundStatement.Action(later -> Maintenance.cluster(cluster, later));
      case Utility.Checkpoint _ -> just(new Command.Checkpoint());
    };
  }

  private static BoundStatement just(Command command) {
    return new BoundStatement.Action(_ -> command);
  }

  private Command call(Utility.Call call) {
    Name name = call.procedure();
    return new Command.Call(
        new QualifiedName(name.isQualified() ? name.qualifier().toString() : "skein", name.last()),
        call.arguments().stream().map(argument -> binder.constant(argument, "CALL")).toList());
  }

  private BoundStatement show(Variable setting) {
    return textRows(List.of(setting.label()), List.of(List.of(setting.show(settings))));
  }

  private BoundStatement showAll() {
    return textRows(
        List.of("name", "setting"),
        Stream.of(Setting.values())
            .map(each -> List.of(each.label(), each.show(settings)))
            .toList());
  }

  private static BoundStatement textRows(List<String> names, List<List<String>> rows) {
    List<List<RexNode>> constants =
        rows.stream()
            .map(
                row ->
                    row.stream().map(text -> Rex.constant(Datum.of(text), SqlType.TEXT)).toList())
            .toList();
    var query =
        new BoundQuery(
            new Algebra().values(Collections.nCopies(names.size(), SqlType.TEXT), constants),
            names);
    return new BoundStatement.Program(BoundProgram.of(query));
  }
}
