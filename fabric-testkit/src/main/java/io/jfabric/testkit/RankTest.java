package io.jfabric.testkit;

import io.jfabric.Job;
import io.jfabric.sim.FaultScript;
import io.jfabric.sim.Simulation;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a JUnit test method as the ranks of a job, once for each seed.
 *
 * <p>Each rank of each run has its own instance and its own static fields, and runs the class's
 * {@code BeforeAll}, {@code BeforeEach}, {@code AfterEach} and {@code AfterAll} methods around the
 * test. These may all take the rank's {@link Job}, and on the simulator the {@link Simulation},
 * which injects faults; {@code BeforeAll} and {@code AfterAll} methods need {@link RankTestClass}
 * for that. Fields that JUnit or an extension injected are copied to each rank, and every run finds
 * its {@code TempDir} folders empty.
 *
 * <p>The property {@code fabric.seed} replays one seed, {@code fabric.seeds} overrides {@link
 * #seeds}, and {@code fabric.report} names a folder for a page about each test's last run. The
 * property {@code fabric.replay} replays the token of an explored test.
 *
 * <p>Each rank has a thread of its own. Start others with {@link Job#startThread}, or runs do not
 * replay.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@TestTemplate
@ExtendWith(RankTestExtension.class)
@SuppressWarnings("exports") // Only JUnit, to which its package is open, needs the extension.
public @interface RankTest {
  /** How many ranks run the test. */
  int ranks() default 2;

  /** How many seeds to try, from 0. The first that fails ends the test. */
  int seeds() default 10;

  /** A preset, such as {@code gemini} or {@code edison}, or the path of a machine file. */
  String machine() default "aries";

  /** How many consecutive ranks share a simulated node and its NIC. */
  int ranksPerNode() default 1;

  /**
   * Where to run, each as a test of its own. On {@code shm}, {@code tcp} and {@code auto} the ranks
   * are processes, and on {@code local} threads; there they run once, without faults or checks.
   */
  String[] providers() default "gni-sim";

  /** Whether each seed delays transfers in its own way. Turn it off to assert on times. */
  boolean jitter() default true;

  /**
   * Whether to do whatever the standards allow: jitter, no buffering of sends, any wildcard match,
   * late remote writes and full queues.
   */
  boolean hostile() default false;

  /**
   * Whether {@link System#nanoTime} and the JDK's other clocks show simulated time, in the classes
   * that each rank has to itself.
   */
  boolean virtualClocks() default false;

  /**
   * Whether to run once for each way in which the test can differ, in place of seeds, jitter and
   * hostile mode: each wildcard match, each answer of {@code waitAny} or {@code test}, each order
   * of conflicting atomics and locks, with sends buffered or not. A test that reaches {@link
   * #maxRuns} or {@link #timeoutSeconds} passes, with a warning that says how far it got.
   */
  boolean explore() default false;

  /** The most runs that {@link #explore} makes. */
  long maxRuns() default Long.MAX_VALUE;

  /** A {@link FaultScript}, such as {@code "50us kill 2"}. */
  String faults() default "";

  /** Whether to look for misuse, such as a send buffer that changes in flight. */
  boolean checks() default true;

  /** Whether leftovers that are legal, such as an endpoint that is still open, fail the test. */
  boolean strict() default true;

  /** Whether to run each seed twice, and fail at the first event that differs. */
  boolean twice() default false;

  /** Whether to rerun a failure, to find the few delays and faults that it needs. */
  boolean shrink() default true;

  /**
   * Packages in jars whose static fields each rank in this JVM must have to itself. Classes in
   * folders, and those in the test's own jar, always do.
   */
  String[] isolate() default {};

  /** Public classes of which all simulated ranks and seeds share one copy, to collect results. */
  Class<?>[] share() default {};

  /** The real time that the ranks may take. On the simulator it limits only {@link #explore}. */
  int timeoutSeconds() default 60;
}
