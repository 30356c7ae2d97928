package skein.engine.function;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import skein.core.type.TypeKind;

/// Writes the reference in `docs/functions.md` from the declarations.
class FunctionReferenceTest {
  private static final Path PAGE = Path.of("../docs/functions.md");
  private static final String HEADING = "## Reference\n";
  private static final Map<Class<?>, String> TITLES =
      Map.ofEntries(
          Map.entry(IntegerFunctions.class, "Integers"),
          Map.entry(NumericFunctions.class, "Numerics"),
          Map.entry(FloatFunctions.class, "Floats"),
          Map.entry(MathFunctions.class, "Mathematics"),
          Map.entry(DegreeFunctions.class, "Trigonometry in degrees"),
          Map.entry(TextFunctions.class, "Text"),
          Map.entry(UnicodeFunctions.class, "Unicode"),
          Map.entry(PatternFunctions.class, "LIKE"),
          Map.entry(RegexFunctions.class, "Regular expression functions"),
          Map.entry(BinaryFunctions.class, "Bytes, digests and encodings"),
          Map.entry(ByteFunctions.class, "Single bytes and bits"),
          Map.entry(DateArithmetic.class, "Date and time arithmetic"),
          Map.entry(PeriodFunctions.class, "Periods"),
          Map.entry(DateFieldFunctions.class, "Date and time fields"),
          Map.entry(DateConstructors.class, "Making dates and times"),
          Map.entry(BucketFunctions.class, "Time buckets"),
          Map.entry(FormatFunctions.class, "Formatting"),
          Map.entry(ArrayFunctions.class, "Arrays"),
          Map.entry(ArraySearches.class, "Searching arrays"),
          Map.entry(SplitFunctions.class, "Splitting and joining text"),
          Map.entry(JsonFunctions.class, "Reading json and jsonb"),
          Map.entry(JsonbFunctions.class, "Testing and changing jsonb"),
          Map.entry(JsonBuilders.class, "Making json and jsonb"),
          Map.entry(JsonPathFunctions.class, "JSON paths"),
          Map.entry(SequenceFunctions.class, "Sequences"),
          Map.entry(GeneralFunctions.class, "Others"));

  @Test
  void thePageIsCurrent() throws IOException {
    String page = Files.readString(PAGE);
    String current = page.substring(0, page.indexOf(HEADING)) + HEADING + reference();
    if (System.getenv("UPDATE_DOCS") != null) {
      Files.writeString(PAGE, current);
    }
    assertThat(Files.readString(PAGE)).as("run this test with UPDATE_DOCS=1").isEqualTo(current);
  }

  private static String reference() {
    var text = new StringBuilder("\nThese tables are generated from the declarations.\n");
    for (Class<?> family : FunctionCatalog.FAMILIES) {
      Map<String, List<Overload>> byDoc =
          new Declarations(family)
              .overloads().stream()
                  .filter(overload -> !overload.doc().isEmpty())
                  .sorted(Comparator.comparing(Overload::id))
                  .collect(
                      Collectors.groupingBy(
                          Overload::doc, LinkedHashMap::new, Collectors.toList()));
      if (!byDoc.isEmpty()) {
        text.append("\n### ")
            .append(requireNonNull(TITLES.get(family)))
            .append("\n\n| Call | Result |\n|---|---|\n");
        byDoc.forEach(
            (doc, overloads) ->
                text.append("| ")
                    .append(
                        overloads.stream()
                            .map(FunctionReferenceTest::signature)
                            .distinct()
                            .collect(Collectors.joining("<br>")))
                    .append(" | ")
                    .append(doc)
                    .append(" |\n"));
      }
    }
    return text.append(casts()).toString();
  }

  private static String signature(Overload overload) {
    Signature signature = requireNonNull(overload.signature());
    List<String> parameters = signature.parameters();
    String call =
        switch (overload.notation()) {
          case PREFIX -> overload.name() + " " + parameters.getFirst();
          case INFIX -> String.join(" " + overload.spelling() + " ", parameters);
          case FUNCTION, CAST ->
              overload.name()
                  + "("
                  + String.join(", ", withNames(overload, parameters))
                  + (overload.isVariadic() ? "...)" : ")");
        };
    return "`" + call.replace("|", "\\|") + "` → " + signature.result();
  }

  private static List<String> withNames(Overload overload, List<String> types) {
    Parameters names = overload.implementation().general().getAnnotation(Parameters.class);
    return names == null
        ? types
        : Streams.zip(
                Splitter.on(", ").splitToStream(names.value()),
                types.stream(),
                (name, type) -> name.replaceFirst("\\w+", "$0 " + type))
            .toList();
  }

  private static String casts() {
    var text =
        new StringBuilder(
            "\n### Casts\n\n| From | In any expression | When stored in a column | Only when written |\n|---|---|---|---|\n");
    for (TypeKind source : TypeKind.SCALARS) {
      text.append("| ").append(Declarations.typeName(source));
      for (CastContext context : CastContext.values()) {
        text.append(" | ")
            .append(
                TypeKind.SCALARS.stream()
                    .filter(
                        target ->
                            target != source
                                && FunctionCatalog.castContext(source, target) == context)
                    .map(Declarations::typeName)
                    .collect(Collectors.joining(", ")));
      }
      text.append(" |\n");
    }
    return text.toString();
  }
}
