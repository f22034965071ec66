package io.jfabric.mpi.engine;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** What messages need of a communicator. */
public final class Channel {
  private final Engine engine;
  private final int context;
  private final RankMap local;
  private final RankMap remote;
  private final int rank;
  private String name = "";

  private int collectives;

  /** For an intracommunicator the two groups are one object. */
  public Channel(Engine engine, int context, RankMap local, RankMap remote) {
    this.engine = engine;
    this.context = context;
    this.local = local;
    this.remote = remote;
    rank = local.rankOf(engine.ownProcess());
  }

  public int context() {
    return context;
  }

  public RankMap local() {
    return local;
  }

  /** The processes that ranks in calls refer to. */
  public RankMap remote() {
    return remote;
  }

  public int rank() {
    return rank;
  }

  public String name() {
    return name;
  }

  public void setName(String name) {
    this.name = name;
  }

  /** The tag bits of a message from this rank. */
  public long bitsToSend(Traffic traffic, int tag) {
    return engine.tags().bits(context, traffic, ownSource(traffic), tag);
  }

  /** The tag bits of a receive. The source is numbered as its kind of traffic numbers it. */
  public long bitsToReceive(Traffic traffic, int source, int tag) {
    return engine.tags().bits(context, traffic, source, tag);
  }

  /** What a receiver takes for this rank. */
  int ownSource(Traffic traffic) {
    return traffic == Traffic.USER ? rank : engine.ownProcess();
  }

  /** {@link Engine#tryInject} to a remote rank. */
  public boolean tryInject(
      Traffic traffic,
      int destination,
      int tag,
      MemorySegment segment,
      long offset,
      long bytes,
      @Nullable Object label) {
    return engine.tryInject(
        remote.process(destination),
        bitsToSend(traffic, tag),
        ownSource(traffic),
        segment,
        offset,
        bytes,
        label);
  }

  /** The tag of the next collective. Members agree on it, since they call in one order. */
  public int nextCollectiveTag() {
    return collectives++ & Integer.MAX_VALUE;
  }

  public int collectivesStarted() {
    return collectives;
  }

  @Override
  public String toString() {
    return name.isEmpty() ? "communicator " + context : name;
  }
}
