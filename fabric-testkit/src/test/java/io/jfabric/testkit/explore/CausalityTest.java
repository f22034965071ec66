package io.jfabric.testkit.explore;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CausalityTest {
  private static final int STEPS = 1000;

  /** With few causes, more decisions are independent than a vector clock has chains. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4})
  void aStepDependsOnItsAncestorsAndOnNothingElse(int mostCauses) {
    SplittableRandom random = new SplittableRandom(mostCauses);
    Causality causality = new Causality();
    List<Step> steps = new ArrayList<>(List.of(causality.root));
    List<BitSet> ancestors = new ArrayList<>(List.of(BitSet.valueOf(new long[] {1})));
    for (int index = 1; index < STEPS; index++) {
      List<Step> causes = new ArrayList<>(List.of(causality.root));
      BitSet expected = BitSet.valueOf(new long[] {1});
      for (int left = random.nextInt(mostCauses + 1); left > 0; left--) {
        int cause = random.nextInt(Math.max(0, index - 30), index);
        causes.add(steps.get(cause));
        expected.or(ancestors.get(cause));
      }
      expected.set(index);
      ancestors.add(expected);
      Step joined = causality.after(causes);
      steps.add(random.nextInt(10) == 0 ? joined : causality.decisionAfter(joined));
    }

    for (int index = 0; index < STEPS; index++) {
      BitSet found = new BitSet();
      for (int other = 0; other < STEPS; other++) {
        found.set(other, steps.get(index).dependsOn(steps.get(other)));
      }
      assertThat(found).as("step %d", index).isEqualTo(ancestors.get(index));
    }
  }
}
