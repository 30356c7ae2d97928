package skein.sql.parser;

import java.util.function.Function;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;
import skein.sql.varying.Varying;

/// A number or a string that other statements of the same [Shape] may spell differently.
final class VaryingToken extends CommonToken {
  private static final long serialVersionUID = 1;

  private final transient Varying<String> spelling;

  VaryingToken(Token original, Varying<String> spelling) {
    super(original);
    this.spelling = spelling;
  }

  /// What `reader` makes of the token, without tying a plan to it.
  static <T> Varying<T> read(Token token, Function<Token, T> reader) {
    if (!(token instanceof VaryingToken varying)) {
      return Varying.fixed(reader.apply(token));
    }
    return varying.spelling.map(
        text -> {
          var respelled = new CommonToken(token);
          respelled.setText(text);
          return reader.apply(respelled);
        });
  }

  @Override
  public String getText() {
    return spelling.value();
  }
}
