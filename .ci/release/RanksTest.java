package app;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jfabric.Job;
import io.jfabric.testkit.RankTest;
import org.junit.jupiter.api.BeforeEach;

class RanksTest {
  private static int entered;

  @BeforeEach
  void enter() {
    entered++;
  }

  @RankTest(
      seeds = 3,
      providers = {"gni-sim", "shm", "tcp"})
  void twoRanksPlayAndEachHasItsOwnStatics(Job job) throws InterruptedException {
    PingPong.main(new String[0]);
    assertEquals(2, job.size());
    assertEquals(1, entered);
  }
}
