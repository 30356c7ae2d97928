package skein.engine.function;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import skein.core.type.SqlType;
import skein.core.type.TypeKind;

/// A signature as [SqlFunction#value] spells it.
///
/// @param columns those of a set-returning function; otherwise empty
public record Signature(
    String name,
    Notation notation,
    List<String> parameters,
    boolean isVariadic,
    String result,
    List<SetColumn> columns) {
  static final String ANY = "any";
  static final String ANY_ARRAY = "anyarray";
  static final String ANY_ELEMENT = "anyelement";

  private static final String SET = "setof ";
  private static final Pattern CALL = Pattern.compile("(\\w+)\\((.*?)(\\.\\.\\.)?\\) -> (.+)");
  private static final Pattern OPERATION =
      Pattern.compile("(?:([\\w\\[\\]]+) )?([^\\w ]+) ([\\w\\[\\]]+) -> (.+)");

  /// @param name null if the column goes by the function's name or alias
  public record SetColumn(@Nullable String name, String type) {
    private static SetColumn parse(String text) {
      int blank = text.indexOf(' ');
      return new SetColumn(blank < 0 ? null : text.substring(0, blank), text.substring(blank + 1));
    }
  }

  static Signature parse(String text) {
    Matcher call = CALL.matcher(text);
    if (call.matches()) {
      String result = call.group(4);
      return new Signature(
          call.group(1),
          Notation.FUNCTION,
          call.group(2).isEmpty() ? List.of() : List.of(call.group(2).split(", ")),
          call.group(3) != null,
          result,
          result.startsWith(SET)
              ? Stream.of(result.substring(SET.length()).split(", ")).map(SetColumn::parse).toList()
              : List.of());
    }
    Matcher operation = OPERATION.matcher(text);
    checkArgument(operation.matches(), "not a signature: %s", text);
    String left = operation.group(1);
    String right = operation.group(3);
    return new Signature(
        operation.group(2),
        left == null ? Notation.PREFIX : Notation.INFIX,
        left == null ? List.of(right) : List.of(left, right),
        false,
        operation.group(4),
        List.of());
  }

  /// Whether it stands for one overload for each kind of element.
  boolean isPolymorphic() {
    return parameters.contains(ANY_ARRAY) || parameters.contains(ANY_ELEMENT);
  }

  static boolean isPolymorphic(String type) {
    return type.equals(ANY_ARRAY) || type.equals(ANY_ELEMENT);
  }

  /// The type as it is declared for an argument.
  String parameter(int argument) {
    return parameters.get(Math.min(argument, parameters.size() - 1));
  }

  /// @param element what `anyelement` stands for
  static SqlType type(String name, @Nullable SqlType element) {
    if (isPolymorphic(name)) {
      return name.equals(ANY_ARRAY) ? requireNonNull(element).array() : requireNonNull(element);
    }
    return SqlType.of(TypeKind.valueOf(name.replace("[]", "_array").toUpperCase(Locale.ROOT)));
  }
}
