package skein.sql.algebra;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/// Writes the reference in `docs/aggregates.md` from the declarations.
class AggregateReferenceTest {
  private static final Path PAGE = Path.of("../docs/aggregates.md");
  private static final String HEADING = "## Reference\n";

  @Test
  void thePageIsCurrent() throws IOException {
    String page = Files.readString(PAGE);
    var current = new StringBuilder(page.substring(0, page.indexOf(HEADING)) + HEADING);
    current.append(
        "\nThis table is generated from the declarations. A result of `any` has the type of the aggregated value.\n");
    current.append("\n| Call | Result |\n|---|---|\n");
    for (AggregateFunction function : AggregateFunction.values()) {
      String calls =
          function.signatures().stream()
              .map(signature -> call(function, signature))
              .collect(Collectors.joining("<br>"));
      current.append("| %s | %s |\n".formatted(calls, function.doc()));
    }
    if (System.getenv("UPDATE_DOCS") != null) {
      Files.writeString(PAGE, current);
    }
    assertThat(Files.readString(PAGE))
        .as("run this test with UPDATE_DOCS=1")
        .isEqualTo(current.toString());
  }

  private static String call(AggregateFunction function, AggregateFunction.Signature signature) {
    String arguments = String.join(", ", signature.aggregated());
    if (signature.direct() != null) {
      arguments = String.join(", ", signature.direct()) + ") WITHIN GROUP (ORDER BY " + arguments;
    }
    return "`%s(%s)` → %s".formatted(function.sqlName(), arguments, signature.result());
  }
}
