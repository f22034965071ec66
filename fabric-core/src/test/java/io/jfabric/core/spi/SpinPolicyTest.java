package io.jfabric.core.spi;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SpinPolicyTest {
  private static final long MILLI = 1_000_000;

  private boolean oversubscribed;
  private final SpinPolicy policy = new SpinPolicy(() -> oversubscribed);

  @Test
  void aShortSleepKeepsTheNextWaitAwakeAndALongOneEndsThat() {
    assertThat(policy.staysAwake(MILLI / 5, 0)).isFalse();
    assertThat(policy.staysAwake(0, MILLI)).isTrue();
    assertThat(policy.staysAwake(2 * MILLI, 3 * MILLI)).isTrue();

    assertThat(policy.staysAwake(4 * MILLI, 5 * MILLI)).isFalse();
    assertThat(policy.staysAwake(0, 100 * MILLI)).isTrue();
    assertThat(policy.staysAwake(MILLI / 5, 101 * MILLI)).isFalse();
  }

  @Test
  void aLongWaitThatWasWokenForNothingStillCountsAsLong() {
    assertThat(policy.staysAwake(MILLI, MILLI)).isFalse();
    assertThat(policy.staysAwake(250 * MILLI, 250 * MILLI)).isFalse();
    assertThat(policy.staysAwake(0, 251 * MILLI)).isTrue();
    assertThat(policy.staysAwake(MILLI, 252 * MILLI)).isFalse();
  }

  @Test
  void aLoopOfShortWaitsThatTimeOutKeepsSleeping() {
    for (long start = 0; start < 5 * MILLI; start += MILLI) {
      assertThat(policy.staysAwake(0, start)).isTrue();
      assertThat(policy.staysAwake(MILLI / 5, start + MILLI / 5)).isFalse();
      policy.timedOut();
    }
  }

  @Test
  void onlyFrequentSlowYieldsEndTheSpinning() {
    yields(10);
    assertThat(policy.briefPolls()).isPositive();
    yields(2);
    assertThat(policy.briefPolls()).isZero();
    yields(10);
    assertThat(policy.briefPolls()).isPositive();
  }

  @Test
  void aYieldToAThreadThatComputesLengthensItUntilOneIsQuick() {
    long usualNanos = policy.spinNanos();
    for (int i = 0; i < 100; i++) {
      policy.noteYield(3 * MILLI);
    }
    assertThat(policy.briefPolls()).isPositive();
    assertThat(policy.spinNanos()).isGreaterThan(usualNanos);
    policy.noteYield(300);
    assertThat(policy.spinNanos()).isEqualTo(usualNanos);
  }

  @Test
  void amongMoreRanksThanCpusLongYieldsEndTheSpinning() {
    oversubscribed = true;
    for (int i = 0; i < 10; i++) {
      policy.noteYield(3 * MILLI);
    }
    assertThat(policy.briefPolls()).isZero();
    assertThat(policy.spinNanos()).isZero();
  }

  private void yields(int oneSlowIn) {
    for (int i = 0; i < 100; i++) {
      policy.noteYield(i % oneSlowIn == 0 ? 4_000 : 300);
    }
  }
}
