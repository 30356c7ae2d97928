package skein.sql.define;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import skein.core.catalog.QualifiedName;
import skein.core.catalog.Routine;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.core.value.Bytes;
import skein.engine.function.JavaFunctions;
import skein.engine.jar.Jar;
import skein.sql.bind.RoutineTypes;
import skein.sql.command.DdlStep;
import skein.sql.parser.SqlText;
import skein.sql.syntax.RoutineSyntax;
import skein.sql.syntax.Statement;

/// The body of a new function, with its jar if it is in Java.
record RoutineSource(Routine.Body body, @Nullable Bytes jar) {
  private static final Pattern OTHER_LANGUAGES = Pattern.compile("pl\\w+|c|internal");

  static RoutineSource of(List<RoutineSyntax.Property> properties, QualifiedName function) {
    var language = only(properties, RoutineSyntax.Language.class);
    var source = only(properties, RoutineSyntax.Source.class);
    var inline = only(properties, RoutineSyntax.Inline.class);
    if (language == null && inline == null) {
      throw RoutineTypes.invalid("no language specified");
    }
    String name = language == null ? "sql" : language.name().last();
    if (!name.equals("sql") && !name.equals("java")) {
      throw (OTHER_LANGUAGES.matcher(name).matches()
              ? SqlError.unsupported("the language " + name)
              : SqlError.of(SqlState.UNDEFINED_OBJECT, "language \"%s\" does not exist", name))
          .hint("The languages are sql and java.");
    }
    if (inline != null) {
      if (source != null || !name.equals("sql")) {
        throw RoutineTypes.invalid("an inline body must be the only one, and in the language sql");
      }
      return new RoutineSource(new Routine.Bound(query(inline.sql()), function.name()), null);
    }
    if (source == null) {
      throw RoutineTypes.invalid("no function body specified");
    }
    if (name.equals("java")) {
      return java(source.texts());
    }
    if (source.texts().size() > 1) {
      throw RoutineTypes.invalid("only one AS item needed for language \"sql\"");
    }
    return new RoutineSource(new Routine.Quoted(query(source.texts().getFirst()), null), null);
  }

  private static <T> @Nullable T only(List<RoutineSyntax.Property> properties, Class<T> kind) {
    return Iterables.getFirst(Iterables.filter(properties, kind), null);
  }

  private static String query(String sql) {
    List<SqlText.Parsed> statements;
    try {
      statements = SqlText.script(sql);
    } catch (SqlError error) {
      throw error.context("the function's body");
    }
    if (statements.isEmpty()) {
      throw RoutineTypes.invalid("the function's body is empty");
    }
    if (statements.size() > 1 || !(statements.getFirst().statement() instanceof Statement.Select)) {
      throw SqlError.unsupported("a function whose body is not one query that only reads");
    }
    return sql;
  }

  private static RoutineSource java(List<String> texts) {
    int dot = texts.getLast().lastIndexOf('.');
    if (texts.size() != 2 || dot < 0) {
      throw RoutineTypes.invalid("a Java function needs a jar and a method")
          .hint("Write AS '/path/of/the.jar', 'package.Class.method'.");
    }
    byte[] jar = read(texts.getFirst());
    String method = texts.getLast();
    return new RoutineSource(
        new Routine.Java(Jar.digest(jar), method.substring(0, dot), method.substring(dot + 1)),
        Bytes.of(jar));
  }

  private static byte[] read(String location) {
    if (!location.startsWith("/")) {
      throw SqlError.of(
          SqlState.INVALID_NAME, "a jar needs the absolute path of a file on the server");
    }
    Path path = Path.of(location);
    if (!Files.isRegularFile(path)) {
      throw SqlError.of(SqlState.UNDEFINED_FILE, "there is no file \"%s\" on the server", path);
    }
    try (InputStream file = Files.newInputStream(path)) {
      byte[] jar = file.readNBytes(Jar.MAX_BYTES + 1);
      if (jar.length > Jar.MAX_BYTES) {
        throw SqlError.of(
            SqlState.PROGRAM_LIMIT_EXCEEDED, "a jar cannot exceed %d MB", Jar.MAX_BYTES >> 20);
      }
      return jar;
    } catch (IOException failure) {
      throw SqlError.of(SqlState.IO_ERROR, "could not read file \"%s\": %s", path, failure);
    }
  }

  /// Checks that the jar has the method, and hands it to the warehouse.
  void store(Workspace workspace, Routine routine) {
    if (jar != null && body instanceof Routine.Java java) {
      if (routine.returnsRows()) {
        throw SqlError.unsupported("a Java function that returns rows");
      }
      JavaFunctions.check(routine, new Jar(jar.data()));
      workspace.run(new DdlStep.StoreJar(java.jar(), jar));
    }
  }
}
