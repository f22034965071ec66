package io.jfabric.testkit.explore;

/** A choice that was made in this run. */
record Decision(Node node, Step step) {
  /** Another option has appeared. If that could have come first, the choice is worth deferring. */
  void race(Step optionCause) {
    if (!node.closed && !optionCause.dependsOn(step)) {
      node.worthDeferring = true;
      node.neededSends.addAll(optionCause.sendsNeededAfter(step));
    }
  }
}
