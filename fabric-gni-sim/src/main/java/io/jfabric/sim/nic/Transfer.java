package io.jfabric.sim.nic;

import static java.util.Objects.requireNonNull;

import io.jfabric.sim.observe.TransferKind;
import org.jspecify.annotations.Nullable;

/**
 * Something that one end of a channel sends across the {@link Wire}. It fires once for each step of
 * its way, and {@link #step} says which is next.
 */
abstract class Transfer extends Notice {
  enum Step {
    /** Its first or next piece enters the network. */
    LAUNCH,
    /** Its last byte has reached its destination. */
    ARRIVE,
    /** The target's answer is back. */
    ANSWER,
    /** The NIC reports that the last attempt has failed. */
    GIVE_UP
  }

  private static final Step[] STEPS = Step.values();

  // An ordinal, since storing a reference in an old object makes the collector scan around it.
  private byte step;

  long startPicos;

  /** Those that count toward the limit. */
  int failedAttempts;

  /** How many more of its attempts the interference will spoil. */
  int doomedAttempts;

  private @Nullable SimLink link;

  abstract TransferKind kind();

  abstract long bytes();

  /** Sends the next piece, by {@link Wire#admits} and {@link Wire#carry}. */
  abstract void launch(Wire wire);

  abstract void arrive();

  void answer() {}

  /**
   * Notes a failed attempt, and says whether to make another.
   *
   * @param unanswered whether it found no way, as opposed to meeting a transaction error
   */
  boolean retriesAfter(boolean unanswered, int attemptLimit) {
    // uGNI itself resends a corrupted message or datagram, however often.
    return !unanswered || ++failedAttempts < attemptLimit;
  }

  void giveUp() {
    link().sever("there is no route to the peer: " + failedAttempts + " attempts had no answer");
  }

  /** The end that started it. */
  final SimLink link() {
    return requireNonNull(link);
  }

  final Step step() {
    return STEPS[step];
  }

  @SuppressWarnings("EnumOrdinal") // It never leaves the object.
  private void setStep(Step next) {
    step = (byte) next.ordinal();
  }

  final void setLink(@Nullable SimLink link) {
    this.link = link;
    setStep(Step.LAUNCH);
    failedAttempts = 0;
  }

  final void next(Step nextStep, long picos) {
    setStep(nextStep);
    link().hardware.engine.schedule(this, picos);
  }

  /** Tells the instruments that the data has gone from one host to another. */
  final void report(Host from, Host to) {
    link().hardware.wire.report(this, from.rank, to.rank);
  }

  @Override
  protected final void fire() {
    switch (step()) {
      case LAUNCH -> {
        if (!link().isDown() && !link().host.killed) {
          launch(link().hardware.wire);
        }
      }
      case ARRIVE -> arrive();
      case ANSWER -> answer();
      case GIVE_UP -> giveUp();
    }
  }

  @Override
  protected long prefetch(int depth) {
    return step() == Step.LAUNCH
        ? Prefetch.forLaunch(link(), depth)
        : Prefetch.forArrival(link(), depth);
  }

  @Override
  protected final long fingerprint() {
    return (link().ranks * 31 + bytes()) * 64 + kind().ordinal() * 8L + step;
  }
}
