package io.jfabric.testkit.explore;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.testkit.explore.Exploration.Ending;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The explorer against {@link BruteForce}, on {@code -Dfabric.explore.programs} of each style. */
class BruteForceTest {
  private static final int PROGRAMS = Integer.getInteger("fabric.explore.programs", 25);
  private static final long FIRST_SEED = Long.getLong("fabric.seed", 0);
  private static final int MAX_OUTCOMES = 40;

  @ParameterizedTest
  @EnumSource
  void findsEveryOutcomeOrADeadlock(RandomProgram.Style style) throws InterruptedException {
    int clean = 0;
    int deadlocking = 0;
    long runs = 0;
    long matchings = 0;
    long finished = 0;
    for (long seed = FIRST_SEED; clean < PROGRAMS; seed++) {
      RandomProgram program = RandomProgram.of(style, seed);
      BruteForce truth = new BruteForce(program);
      boolean dull =
          truth.deadlocks
              ? truth.outcomes.isEmpty() || deadlocking > clean
              : truth.outcomes.size() < 2;
      if (truth.tooLarge || truth.outcomes.size() > MAX_OUTCOMES || dull) {
        continue;
      }
      Explored explored = Explored.of(program.ranks().size(), 10_000, program.body());
      Exploration result = explored.result();
      String story = "seed " + seed + ": " + program + "\n" + result.verdict();
      if (truth.deadlocks) {
        deadlocking++;
        assertThat(result.ending()).as(story).isEqualTo(Ending.FAILED);
        assertThat(result.verdict()).as(story).containsAnyOf("deadlock", "endless polling");
        assertThat(truth.outcomes).as(story).containsAll(explored.outcomes());
        Exploration again = explored.explorer().replay(result.token().orElseThrow()).orElseThrow();
        assertThat(result.verdict())
            .as(story)
            .startsWith(again.verdict().lines().findFirst().orElseThrow());
      } else {
        clean++;
        assertThat(result.ending()).as(story).isEqualTo(Ending.COMPLETE);
        assertThat(new TreeSet<>(explored.outcomes())).as(story).isEqualTo(truth.outcomes);
        assertThat(result.matchings()).as(story).isEqualTo(truth.outcomes.size());
        runs += result.runs();
        matchings += result.matchings();
        finished += explored.outcomes().size();
      }
    }
    System.out.println(
        style
            + " runs "
            + runs
            + " matchings "
            + matchings
            + " finished "
            + finished
            + " deadlocking "
            + deadlocking);
    assertThat(deadlocking).isPositive();
  }
}
