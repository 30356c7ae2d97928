package skein.sql.parser;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.syntax.Name;
import skein.sql.syntax.TypeName;

/// Builds the names of things and of types.
final class Names {
  static final int MAX_LENGTH = 255;

  private static final Set<String> COLLATIONS = Set.of("C", "POSIX", "default", "ucs_basic");

  private Names() {}

  /// The name that a rule of one token spells.
  static String text(ParserRuleContext word) {
    return text(word.getStart());
  }

  private static String text(Token token) {
    String text = token.getText();
    if (token.getType() == SqlParser.QUOTED_IDENTIFIER) {
      text = text.substring(1, text.length() - 1).replace("\"\"", "\"");
    }
    if (text.isEmpty()) {
      throw Tokens.syntaxError("zero-length delimited identifier", token);
    }
    if (text.length() > MAX_LENGTH) {
      throw SqlError.of(SqlState.NAME_TOO_LONG, "name is longer than %d characters", MAX_LENGTH)
          .at(Tokens.at(token));
    }
    return text;
  }

  /// The name that a rule of words, with dots between them, spells.
  static Name of(ParserRuleContext name) {
    if (name.getChildCount() == 1) {
      return Name.of(text(name), Tokens.at(name));
    }
    List<String> parts =
        name.getRuleContexts(ParserRuleContext.class).stream().map(Names::text).toList();
    return new Name(parts, Tokens.at(name));
  }

  static List<Name> list(SqlParser.@Nullable NamesContext names) {
    return names == null ? List.of() : names.identifier().stream().map(Names::of).toList();
  }

  static TypeName type(SqlParser.TypeContext type) {
    TypeName element = type(type.scalarType(), type.intervalFields());
    return type.arrayBounds() == null ? element : element.array();
  }

  static TypeName type(
      SqlParser.ScalarTypeContext type, SqlParser.@Nullable IntervalFieldsContext fields) {
    var name = new StringBuilder(text(type.identifier().getLast()));
    if (type.DOT() != null && !text(type.identifier(0)).equals("pg_catalog")) {
      name.insert(0, text(type.identifier(0)) + ".");
    }
    if (type.PRECISION() != null) {
      name.append(" precision");
    }
    if (type.VARYING() != null) {
      name.append(" varying");
    }
    if (type.ZONE() != null) {
      name.append(type.WITH() != null ? " with time zone" : " without time zone");
    }
    var modifiers = new ArrayList<Integer>();
    for (var number : type.signedNumber()) {
      int magnitude = Literals.integer(number.getStop());
      modifiers.add(number.getStart().getText().equals("-") ? -magnitude : magnitude);
    }
    var units = new ArrayList<String>();
    if (fields != null) {
      for (var field : fields.intervalField()) {
        units.add(field.unit.getText());
        // After any other unit the number only bounds the digits that may be written.
        if (field.INTEGER() != null && field.SECOND() != null) {
          modifiers.add(Literals.integer(field.INTEGER().getSymbol()));
        }
      }
    }
    return new TypeName(name.toString(), modifiers, units, Tokens.at(type));
  }

  /// Text is always ordered by code point, so only the collations that say so are accepted.
  static void checkCollation(SqlParser.QualifiedNameContext collation) {
    Name name = of(collation);
    if (!COLLATIONS.contains(name.last())) {
      throw SqlError.unsupported("the collation \"" + name + "\"").at(name.at());
    }
  }
}
