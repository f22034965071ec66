package io.jfabric.testkit.explore;

import static org.assertj.core.api.Assertions.assertThat;

import io.jfabric.Job;
import io.jfabric.launch.load.ProgramClasses;
import io.jfabric.sim.Simulation;
import io.jfabric.testkit.check.Trial;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import mpi.Comm;
import mpi.MPI;

/** An exploration, with what the ranks returned in each run that all of them finished. */
record Explored(Explorer explorer, Exploration result, List<String> outcomes) {
  interface Rank {
    Object run(Job job) throws Exception;
  }

  interface MpiRank {
    Object run(Comm world, int rank) throws Exception;
  }

  static Rank withMpi(MpiRank body) {
    return job -> {
      MPI.Init(new String[0]);
      Object outcome = body.run(MPI.COMM_WORLD, job.rank());
      MPI.Finalize();
      return outcome;
    };
  }

  static Explored mpi(int ranks, MpiRank body) throws InterruptedException {
    return of(ranks, 100_000, withMpi(body));
  }

  /** Asserts that there were just so many runs, each with an outcome of its own. */
  Explored tookExactly(int matchings) {
    covered(matchings);
    assertThat(outcomes).hasSize(matchings).doesNotHaveDuplicates();
    assertThat(result.runs()).isEqualTo(matchings);
    return this;
  }

  Explored covered(int matchings) {
    assertThat(result.verdict()).startsWith("no failure in all " + matchings + " matchings");
    return this;
  }

  /** Asserts a failure that its token replays. */
  void failsWith(String... parts) throws InterruptedException {
    assertThat(result.verdict()).contains(parts);
    Exploration again = explorer.replay(result.token().orElseThrow()).orElseThrow();
    assertThat(result.verdict())
        .isEqualTo(again.verdict() + "\nFound in run " + result.runs() + ".");
  }

  static Explored of(int ranks, long maxRuns, Rank body) throws InterruptedException {
    String[] returned = new String[ranks];
    List<String> outcomes = new ArrayList<>();
    var classes =
        new ProgramClasses(Explored.class.getClassLoader(), "None", _ -> false, _ -> true, false);
    Trial trial =
        new Trial(
            Simulation.builder(),
            ranks,
            classes,
            _ -> {
              Job job = Job.current();
              returned[job.rank()] = String.valueOf(body.run(job));
              if (Arrays.stream(returned).allMatch(Objects::nonNull)) {
                outcomes.add(String.join("|", returned));
              }
            });
    trial.strict = true;
    trial.onStart = _ -> Arrays.fill(returned, null);
    Explorer explorer = new Explorer(trial, 0, "test");
    return new Explored(
        explorer, explorer.explore(maxRuns, Duration.ofMinutes(10), _ -> {}), outcomes);
  }
}
