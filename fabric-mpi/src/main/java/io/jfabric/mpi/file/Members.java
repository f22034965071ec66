package io.jfabric.mpi.file;

import io.jfabric.mpi.collective.PartialReductions;
import io.jfabric.mpi.data.BuiltinCombiner;
import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.Operator;
import io.jfabric.mpi.engine.Channel;
import io.jfabric.mpi.engine.Engine;
import io.jfabric.mpi.engine.Failure;

/** The ranks that have opened a file together, and the short blocking collectives among them. */
final class Members {
  /** Rank 0's part of a collective call. */
  interface RootWork {
    long run() throws FileException;
  }

  private final Engine engine;
  private final Channel channel;

  Members(Engine engine, Channel channel) {
    this.engine = engine;
    this.channel = channel;
  }

  boolean isRoot() {
    return channel.rank() == 0;
  }

  FileTask task(String call) {
    return new FileTask(engine, channel, call);
  }

  /** Runs each rank's work, waits for all, and throws on all if any has failed. */
  void onAll(String call, FileTask.Work work) throws FileException {
    FileTask task = task(call);
    task.attempt(work);
    task.addErrorAgreement();
    task.runCollective();
  }

  /** Runs work on rank 0, and gives all ranks its result or its failure. */
  long onRoot(String call, RootWork work) throws FileException {
    long[] result = {0};
    onAll(call, () -> result[0] = isRoot() ? work.run() : 0);
    return reduce(call, Operator.SUM, result)[0];
  }

  /** Waits for all ranks, and throws on all unless they give one value. */
  void requireSame(String call, String name, long value) throws FileException {
    long[] bounds = reduce(call, Operator.MAX, value, ~value);
    if (bounds[0] != ~bounds[1]) {
      throw new FileException(
          Failure.Kind.NOT_SAME,
          name
              + " is "
              + ~bounds[1]
              + " on one rank and "
              + bounds[0]
              + " on another, but must be the same on all");
    }
  }

  long[] reduce(String call, Operator operator, long... values) throws FileException {
    FileTask task = task(call);
    task.addAllReduce(operator, values);
    task.runCollective();
    return values;
  }

  /** The sum of the values of the ranks below this one. */
  long sumBelow(String call, long value) throws FileException {
    long[] sum = {0};
    FileTask task = task(call);
    task.combineWith(new BuiltinCombiner().set(Operator.SUM, Element.LONG));
    PartialReductions.scan(
        task, FileTask.bindWords(task.payload(), value), FileTask.bindWords(task.payload(), sum));
    task.runCollective();
    return sum[0] - value;
  }
}
