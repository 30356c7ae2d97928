package skein.sql.parser;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;
import skein.core.error.SqlError;
import skein.core.error.SqlState;
import skein.sql.syntax.ClassicPartition;
import skein.sql.syntax.Definition;
import skein.sql.syntax.Expression;
import skein.sql.syntax.RoutineSyntax;
import skein.sql.syntax.Statement;

/// Parses SQL text. Bad input is reported as a [SqlError] with its position.
public final class SqlText {
  /// As many as PostgreSQL's protocol can carry.
  static final int MAX_PARAMETERS = 65_535;

  /// @param displayText the statement's text without secrets
  /// @param hints the text of each comment that starts with a plus sign
  public record Parsed(
      Statement statement, int parameterCount, String displayText, List<String> hints) {}

  private SqlText() {}

  /// Parses exactly one statement.
  public static Parsed statement(String sql) {
    return parse(onlyStatement(sql));
  }

  /// Parses statements that semicolons separate, leaving out the empty ones.
  public static List<Parsed> script(String sql) {
    var tokenizer = new Tokenizer(sql);
    return Stream.generate(tokenizer::nextStatement)
        .takeWhile(Objects::nonNull)
        .map(tokens -> parse(requireNonNull(tokens)))
        .toList();
  }

  public static Expression expression(String sql) {
    var tree = tree(onlyStatement(sql), SqlParser::wholeExpression);
    return new QueryBuilder().expressions().build(tree.expression());
  }

  /// Parses the name of a function, which its parameters may follow.
  public static RoutineSyntax.Signature signature(String sql) {
    return RoutineBuilder.signature(
        tree(onlyStatement(sql), SqlParser::wholeSignature).signature());
  }

  /// Parses the list after SUBPARTITION TEMPLATE.
  public static List<ClassicPartition> template(String sql) {
    var tree = tree(onlyStatement(sql), SqlParser::wholeTemplate);
    return new PartitionBuilder(new QueryBuilder().expressions()).classic(tree.classicPartitions());
  }

  static List<CommonToken> onlyStatement(String sql) {
    var tokenizer = new Tokenizer(sql);
    List<CommonToken> tokens = tokenizer.nextStatement();
    if (tokens == null) {
      throw SqlError.of(SqlState.SYNTAX_ERROR, "the statement is empty");
    }
    List<CommonToken> more = tokenizer.nextStatement();
    if (more != null) {
      throw Tokens.syntaxError("cannot run more than one statement at a time", more.getFirst());
    }
    return tokens;
  }

  static Parsed parse(List<CommonToken> tokens) {
    OtherStatements.refuse(tokens);
    int parameterCount = numberParameters(tokens);
    Statement statement =
        new StatementBuilder().build(tree(tokens, SqlParser::wholeStatement).statement());
    String displayText =
        statement instanceof Statement.Define(Definition.CreateTablespace create)
            ? "CREATE TABLESPACE " + create.name() + " ..."
            : Tokens.source(tokens);
    // The placeholders in the body of a function are its own parameters.
    boolean isFunction = statement instanceof Statement.Define(Definition.CreateRoutine _);
    return new Parsed(
        statement, isFunction ? 0 : parameterCount, displayText, EndToken.hintsOf(tokens));
  }

  /// Gives each placeholder its number as its text, and returns the highest.
  private static int numberParameters(List<CommonToken> tokens) {
    int highest = 0;
    int questionMarks = 0;
    boolean hasNumbered = false;
    for (CommonToken token : tokens) {
      if (token.getType() != SqlParser.PARAMETER) {
        continue;
      }
      String text = token.getText();
      boolean isNumbered = !text.equals("?");
      hasNumbered |= isNumbered;
      Integer number =
          isNumbered ? Ints.tryParse(text.substring(1)) : Integer.valueOf(++questionMarks);
      if (hasNumbered && questionMarks > 0) {
        throw Tokens.syntaxError("cannot mix the placeholders ? and $n", token);
      }
      if (number == null || number < 1 || number > MAX_PARAMETERS) {
        throw SqlError.of(
                SqlState.UNDEFINED_PARAMETER, "parameters are numbered 1 to %d", MAX_PARAMETERS)
            .at(Tokens.at(token));
      }
      token.setText(number.toString());
      highest = Math.max(highest, number);
    }
    return highest;
  }

  /// SLL prediction is much faster, and accepts no bad input. Only what it refuses is parsed again.
  private static <T> T tree(List<CommonToken> tokens, Function<SqlParser, T> rule) {
    try {
      return rule.apply(parser(tokens, PredictionMode.SLL));
    } catch (ParseCancellationException _) {
      try {
        return rule.apply(parser(tokens, PredictionMode.LL));
      } catch (ParseCancellationException failure) {
        Token near =
            ((RecognitionException) requireNonNull(failure.getCause())).getOffendingToken();
        throw holdsSecrets(tokens)
            ? Tokens.syntaxError("syntax error", near)
            : Tokens.syntaxError(near);
      }
    }
  }

  private static boolean holdsSecrets(List<CommonToken> tokens) {
    return tokens.stream().anyMatch(token -> token.getType() == SqlParser.LOCATION)
        && tokens.stream().anyMatch(token -> token.getType() == SqlParser.TABLESPACE);
  }

  private static SqlParser parser(List<CommonToken> tokens, PredictionMode mode) {
    var parser = new SqlParser(new CommonTokenStream(new ListTokenSource(tokens)));
    parser.removeErrorListeners();
    parser.setErrorHandler(new BailErrorStrategy());
    parser.getInterpreter().setPredictionMode(mode);
    return parser;
  }
}
