package io.jfabric.transports.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.Setting;
import io.jfabric.transports.ring.Ring;
import io.jfabric.transports.ring.RingReader;
import io.jfabric.transports.ring.RingWriter;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The two rings of a link, in a file that its initiator makes in the other NIC's folder. So a frame
 * outlives its sender, and accepting a link needs no room.
 *
 * <pre>
 * 64: accepted (8) | 72: taken (8) | 512: control of the initiator's ring | 1024: of the other | 4096: the two rings' frames
 * </pre>
 */
final class LinkFile implements AutoCloseable {
  private static final Pattern NAME = Pattern.compile("link-" + ShmAddress.FORM + "-([0-9]{1,18})");
  private static final VarHandle LONGS = JAVA_LONG.varHandle();
  private static final long ACCEPTED = 64;
  private static final long TAKEN = 72;
  private static final long MIN_RING_BYTES = 32 << 10;
  private static final long MAX_RING_BYTES = 64 << 20;

  private final Path path;
  private final MappedFile file;
  private final boolean outgoing;
  private final long ringBytes;

  /** A link file that waits in a NIC's folder. An initiator numbers its files in order. */
  record Offer(Path path, ShmAddress initiator, long number) {}

  private LinkFile(Path path, MappedFile file, boolean outgoing) {
    this.path = path;
    this.file = file;
    this.outgoing = outgoing;
    ringBytes = (file.memory.byteSize() - MappedFile.PAGE_BYTES) / 2;
  }

  static LinkFile create(
      Path nicFolder,
      ShmAddress initiator,
      long number,
      long wantedRingBytes,
      FileAllocator allocator)
      throws IOException {
    String name = "link-" + initiator + "-" + number;
    Path unfinished = nicFolder.resolve(name + ".new");
    long ringBytes = Long.highestOneBit(Math.max(MIN_RING_BYTES, wantedRingBytes));
    MappedFile file =
        allocator.create(
            unfinished,
            MappedFile.PAGE_BYTES + 2 * ringBytes,
            ", or lower " + Setting.SHM_RING_BYTES);
    try {
      Files.move(unfinished, nicFolder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      file.close();
      throw e;
    }
    return new LinkFile(nicFolder.resolve(name), file, true);
  }

  /** The files that wait in a folder, each initiator's oldest first. */
  static List<Offer> offersIn(Path nicFolder) throws IOException {
    List<Offer> offers = new ArrayList<>();
    try (DirectoryStream<Path> paths = Files.newDirectoryStream(nicFolder)) {
      for (Path path : paths) {
        Matcher name = NAME.matcher(DomainFolder.nameOf(path));
        if (name.matches()) {
          offers.add(new Offer(path, ShmAddress.of(name), Long.parseLong(name.group(3))));
        }
      }
    }
    offers.sort((one, other) -> Long.compare(one.number(), other.number()));
    return offers;
  }

  /** Maps an offered file and unlinks it, so that its memory goes when both sides have. */
  static LinkFile take(Offer offer) throws IOException {
    try {
      LinkFile link =
          new LinkFile(
              offer.path(),
              MappedFile.open(offer.path(), MappedFile.PAGE_BYTES + 2 * MIN_RING_BYTES),
              false);
      if (Long.bitCount(link.ringBytes) != 1 || link.ringBytes > MAX_RING_BYTES) {
        link.close();
        throw new FabricException(
            ErrorCode.EPROTO, offer.path() + " has rings of the impossible size " + link.ringBytes);
      }
      LONGS.setVolatile(link.file.memory, TAKEN, 1L);
      DomainFolder.remove(offer.path());
      return link;
    } catch (FabricException unusable) {
      DomainFolder.remove(offer.path());
      throw unusable;
    }
  }

  /** Whether the file was deleted before the peer had mapped it, so that it never will. */
  boolean isLost() {
    // The peer marks the file before it unlinks it, so the second look is conclusive.
    return !isTaken() && Files.notExists(path) && !isTaken();
  }

  private boolean isTaken() {
    return (long) LONGS.getVolatile(file.memory, TAKEN) != 0;
  }

  /** Tells the initiator that this side will use the file for both directions. */
  void markAccepted() {
    LONGS.setVolatile(file.memory, ACCEPTED, 1L);
  }

  RingWriter writer() {
    int ring = outgoing ? 0 : 1;
    return new RingWriter(control(ring), frames(ring));
  }

  RingReader reader() {
    int ring = outgoing ? 1 : 0;
    return new RingReader(control(ring), frames(ring));
  }

  /** Whether both sides use this file. If both connected at once, each only writes to its own. */
  boolean isAccepted() {
    return (long) LONGS.getVolatile(file.memory, ACCEPTED) != 0;
  }

  private MemorySegment control(int ring) {
    return file.memory.asSlice(Ring.CONTROL_BYTES * (1 + ring), Ring.CONTROL_BYTES);
  }

  private MemorySegment frames(int ring) {
    return file.memory.asSlice(MappedFile.PAGE_BYTES + ring * ringBytes, ringBytes);
  }

  @Override
  public void close() {
    file.close();
  }
}
