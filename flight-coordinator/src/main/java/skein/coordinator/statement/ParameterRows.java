package skein.coordinator.statement;

import java.util.List;
import java.util.stream.IntStream;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.type.SqlType;
import skein.engine.vector.Batch;
import skein.sql.command.Parameter;

/// The parameters of any number of executions: a row for each, in the types that the client chose.
public record ParameterRows(List<SqlType> types, Batch rows) {
  /// One execution without parameters.
  public static final ParameterRows NONE = new ParameterRows(List.of(), new Batch(1, List.of()));

  void checkFit(Prepared statement) {
    int required = statement.parameterTypes().size();
    if (types.size() != required) {
      throw SqlError.of(
          SqlState.PROTOCOL_VIOLATION,
          "the statement takes %d parameters, but %d were bound",
          required,
          types.size());
    }
  }

  int count() {
    return rows.rowCount();
  }

  List<Parameter> get(int execution) {
    return IntStream.range(0, types.size())
        .mapToObj(index -> new Parameter(rows.column(index).get(execution), types.get(index)))
        .toList();
  }
}
