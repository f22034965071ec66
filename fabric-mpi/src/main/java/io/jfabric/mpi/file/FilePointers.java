package io.jfabric.mpi.file;

import io.jfabric.mpi.data.Operator;
import io.jfabric.mpi.data.TypeMap;
import io.jfabric.mpi.engine.Failure;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One rank's view of a file, and the individual and shared pointers into it. Thread-safe. */
final class FilePointers {
  /** What a seek counts from. */
  enum Whence {
    START,
    CURRENT,
    END
  }

  private final Members members;
  private final SharedState shared;
  private final Storage storage;
  private final boolean sequential;
  private final AtomicLong individual;
  private volatile FileLayout layout = FileLayout.allBytes();

  FilePointers(
      Members members, SharedState shared, Storage storage, boolean sequential, long position) {
    this.members = members;
    this.shared = shared;
    this.storage = storage;
    this.sequential = sequential;
    individual = new AtomicLong(position);
  }

  FileLayout layout() {
    return layout;
  }

  /**
   * Sets the view on all ranks or on none, and puts both pointers at its start. Collective.
   *
   * @param displacement empty for the place of the shared pointer
   * @return the displacement
   */
  long setView(
      String call,
      OptionalLong displacement,
      TypeMap etype,
      TypeMap filetype,
      @Nullable String representation)
      throws FileException {
    FileLayout[] made = {layout};
    members.onAll(
        call,
        () -> {
          if (displacement.isEmpty() && !sequential) {
            throw new FileException(
                Failure.Kind.ARGUMENT,
                "DISPLACEMENT_CURRENT is only for a file of MODE_SEQUENTIAL");
          }
          made[0] =
              FileLayout.of(
                  displacement.orElse(0), etype, filetype, Representation.named(representation));
        });
    members.requireSame(call, "the etype's size", etype.size());
    members.requireSame(
        call,
        "the data representation (0 native, 1 external32)",
        made[0].representation().ordinal());
    long old = members.onRoot(call, () -> shared.set(call, 0));
    layout = displacement.isEmpty() ? made[0].withDisplacement(layout.offsetOf(old)) : made[0];
    individual.set(0);
    return layout.displacement();
  }

  /** The extent of a type in the file, in bytes. */
  long extentOf(TypeMap type) {
    return layout.representation().offsetInFile(type, type.extent());
  }

  /** Where so many etypes of the view end, in bytes of the file. */
  long byteOffsetOf(long etypes) throws FileException {
    return layout.offsetOf(layout.positionOf(etypes));
  }

  /** In etypes. */
  long individualOffset() {
    return individual.get() / layout.etypeBytes();
  }

  /** In etypes. */
  long sharedOffset(String call) throws FileException {
    return shared.advance(call, 0) / layout.etypeBytes();
  }

  void seek(long etypes, Whence whence) throws FileException {
    individual.set(destination(etypes, whence, individualOffset()));
  }

  /** Collective. */
  void seekShared(String call, long etypes, Whence whence) throws FileException {
    members.requireSame(call, "the offset", etypes);
    members.requireSame(call, "whence (0 SEEK_SET, 1 SEEK_CUR, 2 SEEK_END)", whence.ordinal());
    members.onRoot(call, () -> shared.set(call, destination(etypes, whence, sharedOffset(call))));
  }

  private long destination(long etypes, Whence whence, long current) throws FileException {
    requireRandomAccess();
    long origin =
        switch (whence) {
          case START -> 0;
          case CURRENT -> current;
          case END -> Math.ceilDiv(layout.positionAt(storage.size()), layout.etypeBytes());
        };
    return layout.positionOf(origin + etypes);
  }

  /** Gives the position of so many bytes of a call on this rank alone, and moves its pointer on. */
  long claim(DataCall call, long bytes) throws FileException {
    if (call.positioning() == Positioning.SHARED) {
      return shared.advance(call.name(), bytes);
    }
    requireRandomAccess();
    return call.positioning() == Positioning.EXPLICIT
        ? layout.positionOf(call.offset())
        : individual.getAndAdd(bytes);
  }

  /** Gives each rank its position after the lower ranks' bytes, and moves the shared pointer on. */
  long claimInRankOrder(String call, long bytes) throws FileException {
    long total = members.reduce(call, Operator.SUM, bytes)[0];
    return members.onRoot(call, () -> shared.advance(call, total)) + members.sumBelow(call, bytes);
  }

  void requireRandomAccess() throws FileException {
    if (sequential) {
      throw new FileException(
          Failure.Kind.UNSUPPORTED,
          "the file was opened with MODE_SEQUENTIAL, which allows only shared and ordered reads and writes");
    }
  }
}
