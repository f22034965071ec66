package io.jfabric.cli;

import static com.tngtech.archunit.base.DescribedPredicate.equalTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceRule;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The directions of docs/contributing/architecture.md. */
class ArchitectureTest {
  static {
    // The rules need only the names of the JDK's classes, and reading them takes most of the time.
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
  }

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("io.jfabric", "mpi");

  private static final String[] OURS = {"io.jfabric..", "mpi"};

  private static final Map<String, List<String>> MODULES =
      Map.ofEntries(
          Map.entry(
              "api",
              List.of(
                  "io.jfabric",
                  "io.jfabric.internal..",
                  "io.jfabric.log",
                  "io.jfabric.choice",
                  "io.jfabric.cost",
                  "io.jfabric.spawn")),
          Map.entry(
              "public-api",
              List.of(
                  "io.jfabric",
                  "io.jfabric.log",
                  "io.jfabric.choice",
                  "io.jfabric.cost",
                  "io.jfabric.spawn")),
          Map.entry("core", List.of("io.jfabric.core..")),
          Map.entry("spi", List.of("io.jfabric.core.spi", "io.jfabric.core.provider")),
          Map.entry("seams", List.of("io.jfabric.core.observe")),
          Map.entry("tools", List.of("io.jfabric.tools..")),
          Map.entry("gni-sim", List.of("io.jfabric.sim..")),
          Map.entry("transports", List.of("io.jfabric.transports..")),
          Map.entry(
              "launch", List.of("io.jfabric.launch..", "io.jfabric.reserve", "io.jfabric.run")),
          Map.entry("mpi", List.of("mpi", "io.jfabric.mpi..")),
          Map.entry("testkit", List.of("io.jfabric.testkit..")));

  @ParameterizedTest(name = "{0} uses only: {1}")
  @CsvSource({
    "api, api",
    "core, core api",
    "gni-sim, gni-sim spi seams api",
    "transports, transports spi api",
    "launch, launch api",
    "mpi, mpi public-api",
    "tools, tools seams api",
    "testkit, testkit tools gni-sim launch seams api"
  })
  void modulesDependDownwards(String module, String allowed) {
    noClasses()
        .that(in(module))
        .should()
        .dependOnClassesThat(resideInAnyPackage(OURS).and(DescribedPredicate.not(in(allowed))))
        .check(PRODUCT);
  }

  @Test
  void mpisEngineDoesNotKnowTheBindings() {
    noClasses()
        .that(resideInAPackage("io.jfabric.mpi.."))
        .and()
        .resideOutsideOfPackage("io.jfabric.mpi.openmpi")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("mpi", "io.jfabric.mpi.openmpi")
        .check(PRODUCT);
  }

  @Test
  void thePackageMpiHoldsOnlyTheBindings() {
    classes()
        .that(resideInAPackage("mpi"))
        .and()
        .areTopLevelClasses()
        .and()
        .doNotHaveSimpleName("package-info")
        .should()
        .bePublic()
        .check(PRODUCT);
  }

  @ParameterizedTest(name = "{0} does not know {1}")
  @CsvSource({
    "sim.engine, sim.network sim.nic sim.run",
    "sim.network, sim.nic sim.run",
    "sim.nic, sim.run",
    "transports.local, transports.shm transports.tcp transports.auto",
    "transports.shm, transports.tcp transports.auto",
    "transports.tcp, transports.shm transports.auto"
  })
  void partsStayApart(String part, String others) {
    noClasses()
        .that(resideInAPackage("io.jfabric." + part))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            Stream.of(others.split(" ")).map(p -> "io.jfabric." + p).toArray(String[]::new))
        .check(PRODUCT);
  }

  @Test
  void theCoresPackagesDependDownwards() {
    List<String> topFirst =
        Stream.of(
                "",
                ".future",
                ".send",
                ".match",
                ".rma",
                ".connect",
                ".transmit",
                ".stream",
                ".flow",
                ".peer",
                ".region",
                ".completion",
                ".domain",
                ".progress",
                ".memory",
                ".wire",
                ".collect",
                ".config",
                ".spi")
            .map(name -> "io.jfabric.core" + name)
            .toList();
    for (int i = 1; i < topFirst.size(); i++) {
      noClasses()
          .that(resideInAPackage(topFirst.get(i)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(topFirst.subList(0, i).toArray(String[]::new))
          .check(PRODUCT);
    }
  }

  /**
   * An interface with a static factory must name the package of its only implementation. If it is
   * sealed, Java makes the two one unit, so that class may use the interface's package in turn.
   */
  @Test
  void packagesFormNoCycleButBetweenAnInterfaceAndItsOnlyImplementation() {
    SliceRule rule = slices().matching("(**)").should().beFreeOfCycles();
    for (JavaClass type : PRODUCT) {
      if (type.isInterface() && hasFactory(type) && implementationsOf(type).size() == 1) {
        JavaClass only = implementationsOf(type).getFirst();
        rule = rule.ignoreDependency(equalTo(type), resideInAPackage(only.getPackageName()));
        if (type.reflect().isSealed()) {
          rule = rule.ignoreDependency(equalTo(only), resideInAPackage(type.getPackageName()));
        }
      }
    }
    rule.check(PRODUCT);
  }

  /** A class that only extends an implementation is not another one. */
  private static List<JavaClass> implementationsOf(JavaClass type) {
    return type.getSubclasses().stream().filter(each -> !each.isInterface()).toList();
  }

  private static boolean hasFactory(JavaClass type) {
    return type.getMethods().stream()
        .anyMatch(
            method ->
                method
                    .getModifiers()
                    .containsAll(List.of(JavaModifier.PUBLIC, JavaModifier.STATIC)));
  }

  @Test
  void librariesNeedOnlyTheJdkSlf4jAndJSpecify() {
    classes()
        .that(in("api core tools gni-sim transports launch mpi"))
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "io.jfabric..",
            "mpi",
            "java..",
            "javax..",
            "jdk..",
            "com.sun..",
            "org.slf4j..",
            "org.jspecify..")
        .check(PRODUCT);
  }

  @Test
  void findingTheMainMethodLoadsNothingOfPicocli() {
    assertThat(Main.class.getDeclaredMethods())
        .noneMatch(method -> method.toString().contains("picocli"));
  }

  @Test
  void librariesLogEvenWithoutAProvider() {
    noClasses()
        .that()
        .resideOutsideOfPackages("io.jfabric.log", "io.jfabric.cli..")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(LoggerFactory.class)
        .because("Loggers.of falls back on standard error")
        .check(PRODUCT);
  }

  @Test
  void librariesCallOnlyWhatSlf4j17Has() {
    noClasses()
        .that()
        .resideOutsideOfPackages("io.jfabric.log", "io.jfabric.cli..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("org.slf4j..")
                .and(DescribedPredicate.not(JavaClass.Predicates.type(Logger.class))))
        .because("an application may bring SLF4J 1.7, which has no fluent API")
        .check(PRODUCT);
  }

  private static DescribedPredicate<JavaClass> in(String modules) {
    return resideInAnyPackage(
        Stream.of(modules.split(" "))
            .flatMap(module -> MODULES.get(module).stream())
            .toArray(String[]::new));
  }
}
