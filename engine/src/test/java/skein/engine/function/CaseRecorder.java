package skein.engine.function;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import skein.core.error.SqlError;
import skein.core.type.SqlType;
import skein.engine.function.CaseFile.Case;
import skein.engine.text.Quoting;

/// Rewrites the results in the [CaseFile]s with PostgreSQL's. Run it in the module's directory,
/// with `psql` on the path and `PGHOST` and so on naming a server whose locale is `C.UTF-8`.
final class CaseRecorder {
  private static final String SETUP =
      """
      CREATE FUNCTION pg_temp.answer(setup text, query text) RETURNS text LANGUAGE plpgsql AS $$
      DECLARE result text;
      BEGIN
        EXECUTE setup;
        EXECUTE format('SELECT CASE WHEN v IS NOT NULL THEN concat(v) END FROM (%s) t(v)', query) INTO result;
        RETURN coalesce('=' || replace(result, E'\\n', '¶'), 'NULL');
      EXCEPTION WHEN OTHERS THEN RETURN 'error ' || SQLSTATE;
      END $$;
      """;

  private CaseRecorder() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    for (CaseFile file : CaseFile.all()) {
      List<Case> cases = file.cases().stream().filter(Case::isRecorded).toList();
      List<String> answers =
          ask(
              cases.stream()
                  .map(CaseRecorder::statement)
                  .collect(Collectors.joining("\n", SETUP, "")));
      checkState(
          answers.size() == cases.size(), "%s answers to %s cases", answers.size(), cases.size());
      var lines = new ArrayList<>(file.lines());
      for (int index = 0; index < cases.size(); index++) {
        String line = lines.get(cases.get(index).line());
        String answer = answers.get(index);
        lines.set(
            cases.get(index).line(),
            line.substring(0, line.indexOf("=>"))
                + "=> "
                + (answer.startsWith("=") ? CaseFile.quote(answer.substring(1)) : answer));
      }
      Files.write(file.path(), lines);
    }
  }

  private static List<String> ask(String script) throws IOException, InterruptedException {
    Path input = Files.writeString(Files.createTempFile("cases", ".sql"), script);
    try {
      Process psql =
          new ProcessBuilder("psql", "-XAtq", "-f", input.toString())
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      List<String> answers = psql.inputReader(UTF_8).lines().toList();
      checkState(psql.waitFor() == 0, "psql failed");
      return answers;
    } finally {
      Files.delete(input);
    }
  }

  private static String statement(Case call) {
    var arguments = new ArrayList<String>();
    for (String argument : call.arguments()) {
      arguments.add(
          "("
              + (argument == null ? "NULL" : Quoting.literal(argument))
              + "::"
              + call.types().get(arguments.size())
              + ")");
    }
    String setup = "SET TIME ZONE '" + call.zone() + "'; SET client_min_messages = warning";
    String query = "SELECT " + expression(call, arguments);
    if (call.name().equals("assign")) {
      setup +=
          "; DROP TABLE IF EXISTS stored; CREATE TEMP TABLE stored (v %s); INSERT INTO stored VALUES (%s)"
              .formatted(call.resultType(), arguments.getFirst());
      query = "TABLE stored";
    }
    return "SELECT pg_temp.answer(%s, %s);"
        .formatted(Quoting.literal(setup), Quoting.literal(query));
  }

  private static String expression(Case call, List<String> arguments) {
    String sql =
        switch (call.isCast() ? Notation.CAST : call.overload().notation()) {
          case CAST -> arguments.getFirst() + "::" + call.resultType();
          case PREFIX -> call.name() + " " + arguments.getFirst();
          case INFIX -> String.join(" " + call.name() + " ", arguments);
          case FUNCTION -> "pg_catalog." + call.name() + "(" + String.join(", ", arguments) + ")";
        };
    return hasFreeScale(call) ? "trim_scale(round(" + sql + ", " + SqlType.FREE_SCALE + "))" : sql;
  }

  private static boolean hasFreeScale(Case call) {
    try {
      return call.resultType().equals(SqlType.NUMERIC);
    } catch (SqlError _) {
      return false;
    }
  }
}
