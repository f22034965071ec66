package io.jfabric.mpi.collective;

import static java.util.Objects.requireNonNull;

import io.jfabric.Completion;
import io.jfabric.InPlaceCompletion;
import io.jfabric.mpi.data.Combiner;
import io.jfabric.mpi.data.Payload;
import io.jfabric.mpi.engine.Channel;
import io.jfabric.mpi.engine.CompositeTask;
import io.jfabric.mpi.engine.Engine;
import io.jfabric.mpi.engine.Failure;
import io.jfabric.mpi.engine.RankMap;
import io.jfabric.mpi.engine.Traffic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A collective as one rank's list of steps, which run in order as completions allow. All its
 * messages have one tag, so those between two ranks match in the order of their steps. Reusable.
 */
public abstract class Schedule extends CompositeTask {
  private final Payload nothing;
  private Step[] steps = {};
  private int stepCount;
  private int nextStep;
  private boolean roundEnded;

  /** The sends and receives that have yet to be retired, none of which lies before this step. */
  private int inFlight;

  private int oldestStep;
  private boolean stopped;

  /** Each round takes them from the first on, so the widest round decides their number. */
  private InPlaceCompletion[] entries = {};

  private int entriesTaken;

  private final List<Payload> payloads = new ArrayList<>();
  private final List<Payload> outputs = new ArrayList<>();
  private int payloadCount;
  private Payload spare;
  private @Nullable Combiner combiner;
  private Team team;
  private Channel channel;
  private Traffic traffic = Traffic.COLLECTIVE;
  private int tag;

  protected Schedule(Engine engine) {
    super(engine);
    nothing = spare = new Payload(engine.scratch());
    channel = engine.world();
    team = new Team(RankMap.EMPTY, -1);
  }

  /** Has the steps that follow take their ranks from a team. */
  public final Schedule among(Team members) {
    team = members;
    return this;
  }

  final Engine engine() {
    return engine;
  }

  public final int me() {
    return team.me();
  }

  public final int size() {
    return team.size();
  }

  /** Whether the team is known to be on one host. All its members give the same answer. */
  public final boolean isOnOneHost() {
    return engine.isOnOneHost() && !team.ranks().hasForeign();
  }

  public final void combineWith(Combiner operator) {
    combiner = operator;
  }

  final Combiner combiner() {
    return requireNonNull(combiner);
  }

  /** An unbound payload that lasts as long as the schedule. */
  public final Payload payload() {
    if (payloadCount == payloads.size()) {
      payloads.add(new Payload(engine.scratch()));
    }
    return payloads.get(payloadCount++);
  }

  /** Has a payload stored to its buffer at the end. */
  public final Payload storeAtEnd(Payload output) {
    if (output.isStaged()) {
      outputs.add(output);
    }
    return output;
  }

  public final Payload scratch(long bytes) {
    return payload().bindScratch(bytes);
  }

  /** Scratch memory that holds nothing beyond the next reduction, and so can be shared. */
  final Payload spare(long bytes) {
    if (spare.bytes() < bytes) {
      spare = scratch(bytes);
    }
    return spare;
  }

  /** Sends bytes of a payload. Neither this nor a receive does anything for no bytes. */
  public final void send(int rank, Payload from, long at, long bytes) {
    if (bytes > 0) {
      Step step = message(Step.Kind.SEND, rank, bytes);
      step.from = from;
      step.fromAt = at;
    }
  }

  public final void send(int rank, Payload from) {
    send(rank, from, 0, from.bytes());
  }

  public final void receive(int rank, Payload to, long at, long bytes) {
    receive(Step.Kind.RECEIVE, rank, to, at, bytes);
  }

  public final void receive(int rank, Payload to) {
    receive(rank, to, 0, to.bytes());
  }

  /** Receives into the place where the bytes stay, so that fewer of them would do no harm. */
  final void receiveAtMost(int rank, Payload to, long at, long bytes) {
    receive(to.isStaged() ? Step.Kind.RECEIVE : Step.Kind.RECEIVE_AT_MOST, rank, to, at, bytes);
  }

  private void receive(Step.Kind kind, int rank, Payload to, long at, long bytes) {
    if (bytes > 0) {
      Step step = message(kind, rank, bytes);
      step.to = to;
      step.toAt = at;
    }
  }

  /** Sends an empty message and receives one. */
  final void signal(int destination, int source) {
    Step send = message(Step.Kind.SEND, destination, 0);
    Step receive = message(Step.Kind.RECEIVE, source, 0);
    send.from = receive.to = nothing;
    send.fromAt = receive.toAt = 0;
  }

  public final void copy(Payload from, long fromAt, Payload to, long toAt, long bytes) {
    if (from != to || fromAt != toAt) {
      copyStrided(from, fromAt, 0, to, toAt, 0, bytes, 1);
    }
  }

  final void copyStrided(
      Payload from,
      long fromAt,
      long fromStride,
      Payload to,
      long toAt,
      long toStride,
      long bytes,
      long repeat) {
    if (bytes > 0) {
      Step step = local(Step.Kind.COPY, from, fromAt, to, toAt, bytes);
      step.fromStride = fromStride;
      step.toStride = toStride;
      step.repeat = repeat;
    }
  }

  /** Sets {@code to = left op right}. */
  public final void reduce(
      Payload left, long leftAt, Payload right, long rightAt, Payload to, long toAt, long bytes) {
    if (bytes > 0) {
      Step step = local(Step.Kind.REDUCE, left, leftAt, to, toAt, bytes);
      step.second = right;
      step.secondAt = rightAt;
    }
  }

  /** Holds the later steps until the earlier ones are over. */
  public final void endRound() {
    roundEnded = true;
  }

  /** Runs an action once the earlier steps are over. It may add steps. */
  public final void then(Runnable action) {
    endRound();
    add(Step.Kind.ACTION).action = action;
  }

  private Step local(Step.Kind kind, Payload from, long fromAt, Payload to, long toAt, long bytes) {
    Step step = add(kind);
    step.from = from;
    step.fromAt = fromAt;
    step.to = to;
    step.toAt = toAt;
    step.bytes = bytes;
    return step;
  }

  private Step message(Step.Kind kind, int rank, long bytes) {
    Step step = add(kind);
    step.process = team.ranks().process(rank);
    step.bytes = bytes;
    return step;
  }

  private Step add(Step.Kind kind) {
    if (stepCount == steps.length) {
      steps = Arrays.copyOf(steps, stepCount + stepCount / 2 + 4);
      Arrays.setAll(steps, i -> i < stepCount ? steps[i] : new Step(this, nothing));
    }
    Step step = steps[stepCount++];
    step.kind = kind;
    step.beginsRound = roundEnded;
    roundEnded = false;
    return step;
  }

  /** Runs the steps to their end, on the calling thread. */
  protected final void run(Channel over, Traffic kind, int messageTag) {
    address(over, kind, messageTag);
    while (true) {
      Step awaited;
      engine.guard().lock();
      try {
        awaited = advance();
      } finally {
        engine.guard().unlock();
      }
      if (awaited == null) {
        return;
      }
      engine.progress().await(entryOf(awaited), label());
    }
  }

  /** Starts the steps, which go on during any thread's progress. */
  protected final void start(Channel over, Traffic kind, int messageTag) {
    address(over, kind, messageTag);
    engine.guard().lock();
    try {
      advanceInBackground();
    } finally {
      engine.guard().unlock();
    }
  }

  private void address(Channel over, Traffic kind, int messageTag) {
    channel = over;
    traffic = kind;
    tag = messageTag;
  }

  private void advanceInBackground() {
    Step awaited = advance();
    while (awaited != null && !engine.posts().redirect(entryOf(awaited), awaited)) {
      awaited = advance();
    }
  }

  /** The step that {@link #advanceInBackground} waited for is over. */
  final void completed(Step step, Completion queued) {
    engine.posts().complete(entryOf(step));
    retire(step, queued);
    advanceInBackground();
  }

  /** Returns the send or receive that the next step waits for, or null once the task is done. */
  private @Nullable Step advance() {
    while (true) {
      boolean ended = stopped || nextStep == stepCount;
      if (inFlight > 0 && (ended || steps[nextStep].beginsRound)) {
        Step pending = retireFinished();
        if (pending != null) {
          engine.lostPeers().watch(this);
          return pending;
        }
      } else if (ended) {
        storeResults();
        finish();
        return null;
      } else {
        run(steps[nextStep++]);
      }
    }
  }

  /** Returns the oldest send or receive that is not over, if there is one. */
  private @Nullable Step retireFinished() {
    for (; inFlight > 0; oldestStep++) {
      Step step = steps[oldestStep];
      if (step.isInFlight()) {
        if (!entryOf(step).isDone()) {
          return step;
        }
        retire(step, entryOf(step));
      }
    }
    return null;
  }

  @Override
  protected final boolean watchesPeers() {
    return inFlight > 0 && !stopped;
  }

  @Override
  protected final void cancelIfPeerIsLost() {
    for (int i = oldestStep; i < nextStep; i++) {
      Step step = steps[i];
      Failure loss = step.isInFlight() ? engine.lostPeers().of(step.process) : null;
      if (loss != null && (!entryOf(step).isDone() || entryOf(step).failed())) {
        failed(step, loss);
        return;
      }
    }
  }

  private void run(Step step) {
    try {
      switch (step.kind) {
        case SEND, RECEIVE, RECEIVE_AT_MOST -> post(step);
        case COPY -> step.copy();
        case REDUCE -> apply(step);
        case ACTION -> act(step);
      }
    } catch (IllegalStateException | IllegalArgumentException e) {
      if (!step.hasClosedBuffer()) {
        throw e;
      }
      failed(step, Failure.closedBuffer(e));
    }
  }

  private void post(Step step) {
    InPlaceCompletion entry = nextEntry().label(label());
    if (step.kind == Step.Kind.SEND) {
      engine
          .posts()
          .send(
              step.process,
              channel.bitsToSend(traffic, tag),
              engine.ownProcess(),
              step.from.segment(),
              step.from.offset() + step.fromAt,
              step.bytes,
              entry);
    } else {
      engine
          .posts()
          .receive(
              step.process,
              channel.bitsToReceive(traffic, step.process, tag),
              tag,
              step.to.segment(),
              step.to.offset() + step.toAt,
              step.bytes,
              entry);
    }
    if (inFlight++ == 0) {
      oldestStep = nextStep - 1;
    }
    step.entryIndex = entriesTaken++;
  }

  private InPlaceCompletion nextEntry() {
    if (inFlight == 0) {
      entriesTaken = 0;
    }
    if (entriesTaken == entries.length) {
      entries = Arrays.copyOf(entries, entriesTaken + entriesTaken / 2 + 2);
      Arrays.setAll(entries, i -> i < entriesTaken ? entries[i] : InPlaceCompletion.create());
    }
    return entries[entriesTaken];
  }

  private InPlaceCompletion entryOf(Step step) {
    return entries[step.entryIndex];
  }

  private void apply(Step step) {
    try {
      step.reduce(combiner());
    } catch (RuntimeException e) {
      fail(
          step.hasClosedBuffer()
              ? Failure.closedBuffer(e)
              : new Failure(Failure.Kind.OPERATOR, "the reduction's function threw " + e, e));
    }
  }

  private void act(Step step) {
    // Nothing is under way, so a collective of many rounds can use the same steps again.
    if (nextStep == stepCount) {
      nextStep = stepCount = 0;
    }
    Runnable action = requireNonNull(step.action);
    step.action = null;
    action.run();
  }

  private void retire(Step step, Completion entry) {
    step.entryIndex = Step.NOT_IN_FLIGHT;
    inFlight--;
    if (entry.failed()) {
      failed(step, Failure.of(entry, step.process));
    } else if (step.kind != Step.Kind.SEND && entry.length() != step.bytes) {
      if (step.kind == Step.Kind.RECEIVE) {
        fail(Failure.ofLength(step.process, entry.length(), step.bytes));
      } else {
        gotShortData(step.process, entry.length(), step.bytes);
      }
    }
  }

  /**
   * A process has sent less than was due, which is wrong but leaves the rest of the buffer alone.
   */
  protected void gotShortData(int process, long sentBytes, long dueBytes) {}

  // After a truncation the others still count on this rank; after a loss nothing more can work.
  private void failed(Step step, Failure failure) {
    if (failure.kind() == Failure.Kind.TRUNCATED) {
      if (step.kind != Step.Kind.SEND) {
        fail(failure);
      }
    } else if (!stopped) {
      fail(failure);
      stopped = true;
      for (int i = 0; i < nextStep; i++) {
        if (steps[i].isInFlight()) {
          engine.posts().cancel(entryOf(steps[i]));
        }
      }
    }
  }

  @Override
  protected final boolean storeResults() {
    for (int i = outputs.size() - 1; i >= 0 && failure() == null; i--) {
      Payload output = outputs.get(i);
      if (output.tryStore(output.bytes())) {
        outputs.remove(i);
      }
    }
    return outputs.isEmpty();
  }

  /** Hands over what is left of the result, and empties the schedule for its next use. */
  protected final void clear() {
    reportIfAbandoned();
    storeResults();
    outputs.clear();
    for (int i = 0; i < payloadCount; i++) {
      payloads.get(i).release();
    }
    payloadCount = stepCount = nextStep = 0;
    stopped = roundEnded = false;
    spare = nothing;
    rearm();
  }
}
