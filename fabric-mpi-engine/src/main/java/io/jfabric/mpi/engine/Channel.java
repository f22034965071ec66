package io.jfabric.mpi.engine;

/** What messages need of a communicator. */
public final class Channel {
  private final TagFormat tags;
  private final int ownProcess;
  private final int context;
  private final RankMap local;
  private final RankMap remote;
  private final int rank;
  private String name = "";

  private int collectives;

  /** For an intracommunicator the two groups are one object. */
  public Channel(Engine engine, int context, RankMap local, RankMap remote) {
    this(engine.tags(), engine.ownProcess(), context, local, remote);
  }

  Channel(TagFormat tags, int ownProcess, int context, RankMap local, RankMap remote) {
    this.tags = tags;
    this.ownProcess = ownProcess;
    this.context = context;
    this.local = local;
    this.remote = remote;
    rank = local.rankOf(ownProcess);
  }

  /** For the library's own messages, whose ranks are the numbers of the processes. */
  public static Channel ofProcesses(Engine engine, String name) {
    RankMap all = RankMap.range(0, Integer.MAX_VALUE);
    Channel channel = new Channel(engine, ContextIds.OBJECT_BODIES, all, all);
    channel.setName(name);
    return channel;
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
    return tags.bits(context, traffic, ownSource(traffic), tag);
  }

  /** The tag bits of a receive. The source is numbered as its kind of traffic numbers it. */
  public long bitsToReceive(Traffic traffic, int source, int tag) {
    return tags.bits(context, traffic, source, tag);
  }

  /** What a receiver takes for this rank. */
  int ownSource(Traffic traffic) {
    return traffic == Traffic.USER ? rank : ownProcess;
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
