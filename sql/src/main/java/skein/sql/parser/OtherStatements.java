package skein.sql.parser;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import skein.core.error.SqlError;

/// Recognizes, by their first words, the statements of PostgreSQL and Greenplum that the grammar
/// does not describe.
final class OtherStatements {
  private static final Set<String> VERBS =
      words(
          """
          close deallocate declare discard do execute fetch grant import listen load move
          notify prepare reassign reindex retrieve revoke security unlisten""");

  /// What can follow CREATE, CREATE OR REPLACE, ALTER or DROP.
  private static final Set<String> OBJECTS =
      words(
          """
          access aggregate cast collation constraint conversion database default directory domain
          dynamic event extension external foreign group incremental language
          large operator owned policy procedural procedure profile protocol
          publication readable recursive resource role rule server statistics
          subscription system text transform trigger trusted type unlogged user
          writable""");

  /// What can follow SET or SET SESSION, other than the name of a setting.
  private static final Set<String> SESSION_STATE = words("authorization constraints names role");

  private OtherStatements() {}

  private static Set<String> words(String text) {
    return Set.of(text.split("\\s+"));
  }

  /// @throws SqlError with 0A000 if the tokens start such a statement
  static void refuse(List<? extends Token> tokens) {
    String verb = word(tokens, 0);
    int subject =
        switch (word(tokens, 1)) {
          case "or" -> 3;
          case "session" -> 2;
          default -> 1;
        };
    String object = word(tokens, subject);
    boolean isOther =
        switch (verb) {
          case "create", "drop" -> OBJECTS.contains(object);
          case "alter" -> OBJECTS.contains(object) || object.equals("tablespace");
          case "set", "show", "reset" -> SESSION_STATE.contains(object);
          case "commit", "rollback" -> object.equals("prepared");
          default -> false;
        };
    if (isOther || VERBS.contains(verb)) {
      String feature = Ascii.toUpperCase(isOther ? verb + " " + object : verb);
      throw SqlError.unsupported(feature).at(Tokens.at(tokens.getFirst()));
    }
  }

  private static String word(List<? extends Token> tokens, int index) {
    return index < tokens.size() ? tokens.get(index).getText() : "";
  }
}
