package io.jfabric.launch.pmi;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Which rank the launcher names, for each order in which it may hear of the ranks' ends. */
class BlameTest {
  private final Outcome outcome = new Outcome(3);
  private final PmiServer server = new PmiServer(3, (_, _) -> {}, outcome);

  @Test
  void theFirstRankToLeaveBadlyIsTheCause() {
    server.requested(1, "cmd=exiting");
    server.disconnected(2);
    server.requested(0, "cmd=abort exitcode=1");
    server.exited(0, 1);
    server.exited(1, 0);
    server.exited(2, 3);
    assertThat(cause()).isEqualTo("rank 2 exited with code 3");
  }

  @Test
  void aRankThatHaltsWithZeroBeforeFinalizeIsTheCause() {
    server.requested(1, "cmd=abort_on_exit reason=no+Finalize");
    server.disconnected(1);
    server.requested(0, "cmd=abort exitcode=1");
    server.exited(1, 0);
    assertThat(outcome.firstCause()).contains(Failure.aborted(1, 1, "no Finalize"));
  }

  @Test
  void aRankThatHaltsOwingNothingIsNamedBesideTheFailure() {
    server.requested(1, "cmd=initack pmiid=1");
    server.disconnected(1);
    server.exited(1, 0);
    assertThat(outcome.firstCause()).isEmpty();
    server.requested(0, "cmd=abort exitcode=1");
    assertThat(cause()).isEqualTo("rank 1 halted with code 0, and then rank 0 aborted with code 1");
  }

  @Test
  void aRankThatWaitsInItsShutdownHookHasNotLeft() {
    server.requested(1, "cmd=exiting");
    server.requested(1, "cmd=barrier_in");
    server.requested(0, "cmd=abort exitcode=5");
    server.exited(1, 3);
    assertThat(cause()).isEqualTo("rank 0 aborted with code 5");
  }

  private String cause() {
    return outcome.firstCause().orElseThrow().summary();
  }
}
