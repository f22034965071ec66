package io.jfabric.testkit.explore;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call that reports something which has happened: a peek, or a test or wait on requests. */
interface Question {
  /** One thing that it could report. The value is equal for the same answer at another time. */
  record Answer(Object value, Step cause) {}

  SteeredDomain domain();

  /** Equal for calls that ask the same. */
  Object subject();

  /** Those that are true now. It may be asked after the call has returned. */
  List<Answer> answers();

  /** Whether the program has been told already that there is an answer. */
  boolean isCertain();

  /** Tells a decision of the answers that become true, other than these. */
  void watch(Decision decision, List<Answer> known);

  /** Whether the call still waits to be answered. */
  boolean isOpen();

  void answer(Object value, Step step);

  /** Answers that there is nothing yet. */
  void deny();

  /** The value is null for a denial. */
  String describe(@Nullable Object value);
}
