package io.jfabric.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import io.jfabric.Job;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestInstancePostProcessor;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Ranks see what JUnit and its extensions give a test, or the test fails with the reason. */
class InjectionTest {
  @ParameterizedTest
  @ValueSource(
      classes = {
        ByField.class,
        ByConstructor.class,
        ByExtension.class,
        PerClass.class,
        Folders.class,
        Lifecycle.class
      })
  void ranksGetWhatWasInjected(Class<?> type) {
    TestExecutionSummary summary = run(type);

    assertThat(summary.getFailures())
        .extracting(TestExecutionSummary.Failure::getException)
        .isEmpty();
    assertThat(summary.getTestsSucceededCount()).isPositive();
  }

  @Test
  void aValueThatCannotReachARankFailsTheTestWithTheReason() {
    assertThat(run(Uncopyable.class).getFailures())
        .hasSize(3)
        .allSatisfy(
            failure ->
                assertThat(failure.getException())
                    .hasMessageContainingAll("the field gadget", "Serializable"));
  }

  private static TestExecutionSummary run(Class<?> type) {
    var listener = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request().selectors(selectClass(type)).build(),
            listener);
    return listener.getSummary();
  }

  enum Shape {
    RING
  }

  record Grid(Shape shape, List<Shape> halo) {}

  @ParameterizedClass
  @MethodSource("cases")
  static class ByField {
    private static int announced;

    @Parameter(0)
    int count = -1;

    @Parameter(1)
    Grid grid;

    @Parameter(2)
    int[] buffer;

    static Stream<Arguments> cases() {
      return Stream.of(Arguments.of(7, new Grid(Shape.RING, List.of(Shape.RING)), new int[] {3}));
    }

    @BeforeParameterizedClassInvocation
    static void announce(int count) {
      announced = count;
    }

    @RankTest(
        seeds = 2,
        providers = {"gni-sim", "shm", "local"})
    void eachRankHasItsOwnCopy() {
      assertThat(count).isEqualTo(7);
      assertThat(announced).isEqualTo(7);
      assertThat(grid).isEqualTo(new Grid(Shape.RING, List.of(Shape.RING)));
      assertThat(buffer[0]++).isEqualTo(3);
    }
  }

  @ParameterizedClass
  @CsvSource("4, 5, RING")
  record ByConstructor(int rows, int columns, Shape shape) {
    @RankTest(seeds = 1)
    void argumentsKeepTheirPlaces() {
      assertThat(List.<Object>of(rows, columns, shape)).containsExactly(4, 5, Shape.RING);
    }
  }

  static class Gadget {}

  static class Injector implements TestInstancePostProcessor, BeforeEachCallback {
    @Override
    public void postProcessTestInstance(Object instance, ExtensionContext context) {
      if (instance instanceof Injected injected) {
        injected.name = "given";
      }
      if (instance instanceof Uncopyable uncopyable) {
        uncopyable.gadget = new Gadget();
      }
    }

    @Override
    public void beforeEach(ExtensionContext context) {
      if (context.getRequiredTestInstances().getAllInstances().getFirst()
          instanceof Injected injected) {
        injected.lock = new Object();
      }
    }
  }

  @ExtendWith(Injector.class)
  abstract static class Injected {
    String name;
    Object lock;
    final int[] own = {0};

    void check() {
      assertThat(name).isEqualTo("given");
      assertThat(lock).isNotNull();
      assertThat(own[0]++).isZero();
    }
  }

  static class ByExtension extends Injected {
    @Nested
    class Inner {
      @RankTest(seeds = 2)
      void theEnclosingInstanceHasItsFields() {
        check();
      }
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  static class PerClass extends Injected {
    private int starts;
    @Deprecated private Gadget annotated;

    @BeforeAll
    void start() {
      annotated = new Gadget();
      starts++;
    }

    @RankTest(seeds = 2)
    void theInstanceHasItsFields() {
      check();
      assertThat(starts).isEqualTo(1);
      assertThat(annotated).isNotNull();
    }
  }

  @ExtendWith(Injector.class)
  static class Uncopyable {
    Gadget gadget;

    @RankTest(
        seeds = 1,
        providers = {"gni-sim", "shm", "local"})
    void wouldPassWithNull() {
      assertThat(gadget).isNull();
    }
  }

  static class Folders {
    @TempDir static Path ofClass;
    @TempDir File ofInstance;

    @RankTest(seeds = 3, twice = true)
    void everyRunStartsWithEmptyFoldersThatItsRanksShare(Job job, @TempDir Path ofMethod)
        throws IOException, InterruptedException {
      for (Path folder : List.of(ofClass, ofInstance.toPath(), ofMethod)) {
        if (job.rank() == 0) {
          Files.createFile(Files.createDirectory(folder.resolve("out")).resolve("result"));
        }
        job.barrier();
        assertThat(folder.resolve("out/result")).exists();
      }
    }
  }

  @RankTestClass
  static class Lifecycle {
    private static int size;

    @BeforeAll
    static void first(Job job, @TempDir Path folder) throws IOException {
      size = job.size();
      Files.createFile(folder.resolve("rank" + job.rank()));
    }

    @AfterEach
    void each(@TempDir Path folder, Job job, TestInfo info) throws IOException {
      Files.createFile(folder.resolve("rank" + job.rank()));
      assertThat(info.getDisplayName()).contains("3 ranks");
    }

    @AfterAll
    static void last(Job job, @TempDir File folder) {
      assertThat(job.size()).isEqualTo(3);
      assertThat(folder).isEmptyDirectory();
    }

    @RankTest(ranks = 3, seeds = 2)
    void theRanksRanThem() {
      assertThat(size).isEqualTo(3);
    }
  }
}
