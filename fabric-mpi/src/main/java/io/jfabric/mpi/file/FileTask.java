package io.jfabric.mpi.file;

import static java.util.Objects.requireNonNull;

import io.jfabric.mpi.collective.Butterfly;
import io.jfabric.mpi.collective.ErrorAgreement;
import io.jfabric.mpi.collective.Schedule;
import io.jfabric.mpi.collective.Team;
import io.jfabric.mpi.data.BuiltinCombiner;
import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.Operator;
import io.jfabric.mpi.data.Payload;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.data.View;
import io.jfabric.mpi.engine.Channel;
import io.jfabric.mpi.engine.Engine;
import io.jfabric.mpi.engine.Failure;
import io.jfabric.mpi.engine.Label;
import io.jfabric.mpi.engine.Traffic;
import org.jspecify.annotations.Nullable;

/** One call on a file, or one collective step of such a call. It is not reused. */
final class FileTask extends Schedule {
  /** Work on this rank alone. */
  interface Work {
    void run() throws FileException;
  }

  private final String call;
  private final Channel channel;
  private long transferredBytes;
  private @Nullable Failure refusal;
  private volatile boolean recycled;

  FileTask(Engine engine, Channel channel, String call) {
    super(engine);
    this.channel = channel;
    this.call = call;
    among(new Team(channel.local(), channel.rank()));
  }

  @Override
  public long transferredBytes() {
    return failure() == null ? transferredBytes : 0;
  }

  /** What was wrong with this rank's arguments, which is known from the start. */
  @Nullable Failure refusal() {
    return refusal;
  }

  void refuse(Failure cause) {
    refusal = cause;
    fail(cause);
  }

  /** Runs the work, unless the task has failed, and makes its failure the task's. */
  void attempt(Work work) {
    try {
      if (failure() == null) {
        work.run();
      }
    } catch (FileException e) {
      fail(e.failure());
    } catch (IllegalStateException arenaClosed) {
      fail(Failure.closedBuffer(arenaClosed));
    }
  }

  /** Notes that the first bytes of an access have been moved, and converts those of a read. */
  void transferred(Access access, long bytes) {
    transferredBytes = bytes;
    if (!access.writes()) {
      attempt(() -> access.layout().representation().convert(access.data(), access.type(), bytes));
    }
  }

  void addAllReduce(Operator operator, long[] values) {
    Payload data = bindWords(payload(), values);
    combineWith(new BuiltinCombiner().set(operator, Element.LONG));
    Butterfly.allReduce(this, data, data);
  }

  /** Adds the last steps, after which the task has failed on all ranks or on none. */
  void addErrorAgreement() {
    Failure own = failure();
    ErrorAgreement.add(
        this,
        own == null
            ? null
            : new ErrorAgreement.RankError(me(), own.kind().ordinal(), own.message()),
        first ->
            fail(
                new Failure(
                    Failure.Kind.values()[first.code()],
                    "rank " + first.rank() + " failed: " + first.message())));
  }

  static Payload bindWords(Payload payload, long... words) {
    View view = requireNonNull(View.of(words));
    return payload.bind(view, 0, view.byteSize(), TypeMap.BYTE);
  }

  /** Starts the steps, in the order of the file's collectives. */
  FileTask startCollective() {
    start(channel, Traffic.COLLECTIVE, channel.nextCollectiveTag());
    return this;
  }

  /** Ends a task that has no steps. */
  FileTask endAlone() {
    start(channel, Traffic.COLLECTIVE, 0);
    return this;
  }

  /** Runs the steps as a collective, and recycles the task. */
  void runCollective() throws FileException {
    run(channel, Traffic.COLLECTIVE, channel.nextCollectiveTag());
    Failure failure = failure();
    recycle();
    if (failure != null) {
      throw new FileException(failure);
    }
  }

  /** Whether the task is done, even if it has been recycled since. */
  boolean isOver() {
    return isDone() || recycled;
  }

  @Override
  public void recycle() {
    recycled = true;
    clear();
  }

  @Override
  public Label name() {
    return new Label(call, Label.Role.NONE, 0, 0, channel);
  }
}
