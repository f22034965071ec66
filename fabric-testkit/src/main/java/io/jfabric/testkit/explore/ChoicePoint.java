package io.jfabric.testkit.explore;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A choice that waits to be made. */
abstract class ChoicePoint {
  /**
   * One way to make it.
   *
   * @param key equal for the same option at another time
   * @param take runs under the domain's lock
   */
  record Option(Object key, Step cause, Supplier<String> words, Consumer<Step> take) {}

  final SteeredDomain domain;

  /** The keys of the options that other branches of the search cover. */
  final Set<Object> excluded = new HashSet<>(0);

  /** Told of the step that ends its deferral. */
  final List<Consumer<Step>> onResolved = new ArrayList<>(0);

  /** Whether it was deferred at some time. */
  boolean waited;

  ChoicePoint(SteeredDomain domain) {
    this.domain = domain;
  }

  /** Those that it has now, in an order that replays. */
  abstract List<Option> options();

  /** One of these is about to be taken. From now on, tells the decision of any other. */
  abstract void decided(Decision decision, List<Option> options);

  /** Whether its operation has ended in another way. */
  abstract boolean isGone();

  /** Whether it is a poll, which goes on without an option when nothing else can happen. */
  boolean canGiveUp() {
    return false;
  }

  /** Runs under the domain's lock. */
  void giveUp() {}
}
