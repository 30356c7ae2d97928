package skein.integration;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.Architectures;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  /// The package of each module, and those that it may use.
  private static final Map<String, String> USES =
      ImmutableMap.<String, String>builder()
          .put("core", "")
          .put("cluster", "core")
          .put("engine", "core")
          .put("storage", "core engine")
          .put("federation", "core engine")
          .put("tiering", "core engine storage federation")
          .put("sql", "core engine")
          .put("segment", "core cluster engine storage federation tiering")
          .put("coordinator", "core cluster engine storage federation tiering sql segment")
          .put("clients", "")
          .put(
              "app",
              "core cluster engine storage federation tiering sql segment coordinator clients")
          .put(
              "integration",
              "core cluster engine storage federation tiering sql segment coordinator clients app")
          .buildOrThrow();

  private static final String TESTS =
      ArchitectureTest.class.getProtectionDomain().getCodeSource().getLocation().getPath();
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains(TESTS))
          .importPackages("skein");

  @Test
  void aModuleUsesOnlyThoseInItsRow() {
    var modules = Architectures.layeredArchitecture().consideringOnlyDependenciesInLayers();
    for (String module : USES.keySet()) {
      modules = modules.layer(module).definedBy("skein." + module + "..");
    }
    for (var row : USES.entrySet()) {
      var module = modules.whereLayer(row.getKey());
      modules =
          row.getValue().isEmpty()
              ? module.mayNotAccessAnyLayer()
              : module.mayOnlyAccessLayers(row.getValue().split(" ", -1));
    }
    modules.ensureAllClassesAreContainedInArchitecture().check(CLASSES);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("skein.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @ParameterizedTest
  @CsvSource({
    "org.apache.calcite, skein.sql",
    "io.etcd, skein.cluster",
    "org.duckdb, skein.integration",
    "org.postgresql, skein.integration",
    "io.trino.tpch, skein.app.tpch skein.integration"
  })
  void aLibraryStaysInItsModule(String library, String users) {
    String[] packages =
        Stream.of(users.split(" ", -1)).map(user -> user + "..").toArray(String[]::new);
    noClasses()
        .that()
        .resideOutsideOfPackages(packages)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library + "..")
        .check(CLASSES);
  }

  /// The null checker passes over any other package in silence.
  @Test
  void everyPackageIsNullMarked() {
    assertThat(
            CLASSES.stream()
                .map(JavaClass::getPackage)
                .filter(each -> !each.isAnnotatedWith(NullMarked.class))
                .map(each -> each.getName())
                .distinct())
        .isEmpty();
  }
}
