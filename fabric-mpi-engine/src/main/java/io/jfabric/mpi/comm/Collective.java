package io.jfabric.mpi.comm;

import io.jfabric.mpi.collective.Blocks;
import io.jfabric.mpi.collective.Schedule;
import io.jfabric.mpi.data.BuiltinCombiner;
import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.Payload;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.data.View;
import io.jfabric.mpi.engine.Channel;
import io.jfabric.mpi.engine.Label;
import io.jfabric.mpi.engine.Traffic;
import org.jspecify.annotations.Nullable;

/**
 * One collective call: checks its arguments, binds its buffers, and runs its schedule. Reusable.
 */
public final class Collective extends Schedule {
  private static final int NO_ROOT = -1;

  private final Blocks sent = new Blocks();
  private final Blocks received = new Blocks();
  private final BuiltinCombiner builtin = new BuiltinCombiner();
  private Communicator communicator;
  private String call = "";
  private View written = View.EMPTY;
  private int root;
  private @Nullable OpState operator;
  private long agreedBytes;
  private long inputBytes;
  private long outputBytes;
  private @Nullable Element agreedPrimitive;

  Collective(Communicator communicator) {
    super(communicator.engine);
    this.communicator = communicator;
  }

  Collective begin(Communicator on, String name) {
    communicator = on;
    call = name;
    root = NO_ROOT;
    agreedBytes = -1;
    inputBytes = outputBytes = 0;
    among(on.local);
    return this;
  }

  public Communicator communicator() {
    return communicator;
  }

  /** Checks a root, and returns whether it is this rank. */
  public boolean rootedAt(int rank) {
    if (communicator.isInter() && (rank == Constants.ROOT || rank == Constants.PROC_NULL)) {
      return rank == Constants.ROOT;
    }
    communicator.checkRank(rank, communicator.remote.size(), ErrorClass.ERR_ROOT);
    root = rank;
    return !communicator.isInter() && rank == me();
  }

  /** Notes an amount of data that all ranks must state alike, and gives its layout. */
  public TypeMap agreeOn(int count, DatatypeState type) {
    TypeMap layout = communicator.layout(type);
    communicator.checkCount(count);
    agreedBytes = count * layout.size();
    agreedPrimitive = type == DatatypeState.PACKED || agreedBytes == 0 ? null : layout.primitive();
    return layout;
  }

  public void reduceWith(OpState op, DatatypeState type) {
    combineWith(OpState.combiner(communicator, op, type, agreedBytes, builtin));
    operator = op;
  }

  /**
   * Items to read. Bind them after the outputs: they are copied if they share memory with those.
   */
  public Payload input(@Nullable Object buffer, long base, long count, TypeMap type) {
    View view = communicator.view(buffer, base, count, type, false);
    Payload input = payload().bind(view, base, count, type).load();
    inputBytes += input.bytes();
    if (view.overlaps(written)) {
      input.detach();
    }
    return input;
  }

  /** Items to write, which start with the buffer's values if some of those are read or kept. */
  public Payload output(
      @Nullable Object buffer, long base, long count, TypeMap type, boolean keeps) {
    View view = communicator.view(buffer, base, count, type, true);
    if (view != View.EMPTY) {
      written = view;
    }
    Payload output = storeAtEnd(payload().bind(view, base, count, type));
    outputBytes += output.bytes();
    return keeps ? output.load() : output;
  }

  /** So many blocks to read, end to end. */
  public Blocks inputs(@Nullable Object buffer, int blocks, int count, TypeMap type) {
    communicator.checkCount(count);
    return sent.cut(input(buffer, 0, (long) blocks * count, type), count * type.size());
  }

  public Blocks outputs(
      @Nullable Object buffer, int blocks, int count, TypeMap type, boolean keeps) {
    communicator.checkCount(count);
    return received.cut(output(buffer, 0, (long) blocks * count, type, keeps), count * type.size());
  }

  /** So many blocks to read, each with its own count and place. */
  public Blocks inputs(@Nullable Object buffer, int blocks, Spacing spacing) {
    spacing.check(communicator, blocks);
    sent.clear();
    for (int i = 0; i < blocks; i++) {
      TypeMap type = spacing.layout(communicator, i);
      sent.add(input(buffer, spacing.base(i, type), spacing.count(i), type));
    }
    return sent;
  }

  public Blocks outputs(@Nullable Object buffer, int blocks, Spacing spacing, boolean keeps) {
    spacing.check(communicator, blocks);
    received.clear();
    for (int i = 0; i < blocks; i++) {
      TypeMap type = spacing.layout(communicator, i);
      received.add(output(buffer, spacing.base(i, type), spacing.count(i), type, keeps));
    }
    return received;
  }

  /** Runs the collective to its end. */
  public void run() {
    engine.enter(call, bytes());
    try {
      runApart(communicator.channel, Traffic.COLLECTIVE, enter());
    } finally {
      engine.exit();
    }
  }

  /** Runs it among some ranks only, and so outside the communicator's order of collectives. */
  public void runApart(Channel channel, Traffic traffic, int tag) {
    run(channel, traffic, tag);
    communicator.complete(this, null);
  }

  public RequestState start() {
    engine.enter(call, bytes());
    try {
      start(communicator.channel, Traffic.COLLECTIVE, enter());
      return RequestState.of(communicator, this);
    } finally {
      engine.exit();
    }
  }

  /** Takes its place in the communicator's order of collectives, which is its tag. */
  private int enter() {
    engine.chargeCall();
    int sequence = communicator.channel.nextCollectiveTag();
    Checks checks = communicator.owner.checks;
    if (checks != null) {
      checks.entering(communicator, sequence, asCalled());
    }
    return sequence;
  }

  // The two groups of an intercommunicator rightly differ in their roots and amounts.
  private CollectiveLedger.Call asCalled() {
    return communicator.isInter()
        ? new CollectiveLedger.Call(call)
        : new CollectiveLedger.Call(
            call,
            root,
            operator == null ? null : operator.toString(),
            agreedBytes,
            agreedPrimitive);
  }

  /** What this rank contributes, or else what it gets. */
  private long bytes() {
    return inputBytes > 0 ? inputBytes : outputBytes;
  }

  @Override
  protected void gotShortData(int process, long sentBytes, long dueBytes) {
    communicator.owner.reportShortData(name(), process, sentBytes, dueBytes);
  }

  @Override
  public void recycle() {
    clear();
    written = View.EMPTY;
    operator = null;
    agreedPrimitive = null;
    communicator.owner.collectives.give(this);
  }

  @Override
  public Label name() {
    return new Label(
        call, root == NO_ROOT ? Label.Role.NONE : Label.Role.ROOT, root, 0, communicator.channel);
  }
}
