package io.jfabric.mpi.file;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.jfabric.AtomicOperator;
import io.jfabric.FabricException;
import io.jfabric.mpi.data.Element;
import io.jfabric.mpi.data.Operator;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.engine.Channel;
import io.jfabric.mpi.engine.Engine;
import io.jfabric.mpi.engine.Failure;
import io.jfabric.mpi.window.Cards;
import io.jfabric.mpi.window.Exposure;
import io.jfabric.mpi.window.Locks;
import io.jfabric.mpi.window.Place;
import io.jfabric.mpi.window.Targets;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/** A file's shared pointer and the lock of its atomic mode, as a window on rank 0. Thread-safe. */
final class SharedState {
  private static final int ROOT = 0;
  private static final TypeMap WORD = TypeMap.of(Element.LONG);

  private final @Nullable Exposure exposure;
  private final Targets targets;
  private final Locks locks;

  private SharedState(@Nullable Exposure exposure, Targets targets) {
    this.exposure = exposure;
    this.targets = targets;
    locks = new Locks(targets);
  }

  /** Collective. */
  static SharedState create(
      Engine engine, Channel channel, Members members, String call, long position)
      throws FileException {
    Exposure exposure = members.isRoot() ? expose(engine, position) : null;
    try {
      long[] own = exposure == null ? new long[Cards.WORDS] : exposure.card();
      long[] card = members.reduce(call, Operator.BOR, own);
      return new SharedState(exposure, new Targets(engine, channel, Cards.of(card), false));
    } catch (FileException e) {
      if (exposure != null) {
        exposure.close();
      }
      throw e;
    }
  }

  /** Ranks on its host reach allocated memory without rank 0's help, but any memory will do. */
  private static Exposure expose(Engine engine, long position) {
    Exposure exposure;
    try {
      exposure = Exposure.allocate(engine.domain(), Long.BYTES, Long.BYTES);
    } catch (FabricException noSharedMemory) {
      exposure =
          Exposure.of(engine.domain(), MemorySegment.ofArray(new long[1]), Long.BYTES, Long.BYTES);
    }
    exposure.memory().set(ValueLayout.JAVA_LONG, 0, position);
    return exposure;
  }

  /** Moves the pointer on by so many bytes, and gives its old position. */
  long advance(String call, long bytes) throws FileException {
    return update(call, AtomicOperator.SUM, bytes);
  }

  /** Sets the pointer, and gives its old position. */
  long set(String call, long position) throws FileException {
    return update(call, AtomicOperator.WRITE, position);
  }

  private long update(String call, AtomicOperator operator, long operand) throws FileException {
    Place pointer = requireNonNull(targets.locate(call, ROOT, 0, 1, WORD));
    return targets.fetchAndOp(call, pointer, operator, 0, operand).orElseThrow(this::failure);
  }

  /** Runs an action while no other rank or thread runs one. */
  void exclusively(String call, Runnable action) throws FileException {
    if (!locks.exclusively(call, ROOT, action)) {
      throw failure();
    }
  }

  private FileException failure() {
    return new FileException(
        requireNonNullElse(
            targets.takeFailure(),
            new Failure(Failure.Kind.PEER_LOST, "rank 0 cannot be reached")));
  }

  void close() {
    if (exposure != null) {
      exposure.close();
    }
  }
}
