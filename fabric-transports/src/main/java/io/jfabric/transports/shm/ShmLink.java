package io.jfabric.transports.shm;

import static java.util.Objects.requireNonNull;

import io.jfabric.Address;
import io.jfabric.ErrorCode;
import io.jfabric.FabricException;
import io.jfabric.Setting;
import io.jfabric.core.spi.ExposedMemory;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import io.jfabric.internal.os.FileDescriptors;
import io.jfabric.log.Loggers;
import io.jfabric.transports.ring.RingReader;
import io.jfabric.transports.ring.RingWriter;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** One link's rings, and the waking of its peer. */
final class ShmLink implements Link {
  private static final Logger LOG = Loggers.of(ShmLink.class);

  /**
   * Longer frames copy no faster, and leave the reader idle for longer while the first is written.
   */
  private static final int MAX_PAYLOAD_BYTES = 16 << 10;

  private static final int FRAMES_PER_POLL = 64;

  private static final String MISSING =
      "the peer has closed its endpoint, or its process has ended; or else its shared-memory files "
          + DomainFolder.DELETED;

  final ShmAddress peer;
  final int slot;

  /** Whether the NIC polls this link, rather than wait for a notification. */
  boolean active;

  /** The reader's position at the last sweep for quiet links. */
  long sweptPosition;

  int quietSweeps;

  private final ShmNic nic;
  private final Address peerAddress;
  private final PeerDomain peerDomain;
  private final List<LinkFile> files = new ArrayList<>(2);
  private @Nullable LinkHandler handler;
  private @Nullable ControlPage peerControl;
  private @Nullable RingWriter writer;
  private @Nullable RingReader reader;
  private int maxPayloadBytes = MIN_PAYLOAD_BYTES;
  private boolean closed;
  private boolean offerMissed;

  /**
   * After an idle poll or a send, a poll delivers one frame and returns, which saves the cache miss
   * of looking for a second.
   */
  private int framesWanted = 1;

  /** Why the link goes down once its reader is empty. */
  private @Nullable FabricException ending;

  ShmLink(ShmNic nic, ShmAddress peer, PeerDomain peerDomain, int slot) {
    this.nic = nic;
    this.peer = peer;
    this.peerAddress = peer.toAddress();
    this.peerDomain = peerDomain;
    this.slot = slot;
  }

  void setHandler(LinkHandler handler) {
    this.handler = handler;
  }

  /** Makes a link file at the peer. A failure shows in the next poll. */
  void connect(
      DomainFolder ownFolder,
      FileAllocator allocator,
      ShmAddress self,
      long number,
      long ringBytes) {
    Path folder = peerDomain.nicFolder(peer.nic());
    try {
      ownFolder.requireFiles(
          ownFolder.path.resolve(Integer.toString(self.nic())).resolve(ControlPage.FILE));
      peerDomain.monitor.check();
      if (peerDomain.isDead()) {
        throw new NoSuchFileException(folder.toString());
      }
      if (!DomainFolder.haveOneOwner(folder, ownFolder.path)) {
        throw new IOException("the folder belongs to another user");
      }
      ControlPage control = ControlPage.open(folder);
      peerControl = control;
      use(LinkFile.create(folder, self, number, ringBytes, allocator));
      control.signal(ControlPage.NEW_LINK);
      wakePeer();
    } catch (FabricException e) {
      ending = e;
    } catch (IOException e) {
      ending = unreachable(folder, e);
    }
  }

  private static FabricException unreachable(Path folder, IOException cause) {
    if (FileDescriptors.areExhausted(cause)) {
      return FileDescriptors.failure("cannot make a link", cause);
    }
    if (Files.notExists(folder) || cause instanceof NoSuchFileException) {
      return new FabricException(
          ErrorCode.ECONNREFUSED,
          "no open endpoint has that address: the peer has closed, its process has ended, or the peer is on another host or under another "
              + Setting.SHM_DIRECTORY
              + "; or else its shared-memory files "
              + DomainFolder.DELETED);
    }
    return new FabricException(
        ErrorCode.EIO,
        "cannot use " + folder + " (shm joins only the processes of one user): " + cause);
  }

  /** Takes a file that the peer made, for both directions. */
  void accept(LinkFile file) {
    file.markAccepted();
    attach(file);
  }

  /**
   * Closes a file that the peer made. It is not accepted, so that a peer whose connect crossed ours
   * still reads what we wrote to our own.
   */
  void reject(LinkFile file) {
    attach(file);
    close();
  }

  private void attach(LinkFile file) {
    use(file);
    try {
      peerControl = ControlPage.open(peerDomain.nicFolder(peer.nic()));
    } catch (IOException | FabricException e) {
      // It has left already, but what it wrote before is still to be read.
      LOG.debug("Cannot reach back to {}: {}", peerAddress, e.toString());
      writer = null;
      if (FileDescriptors.areExhausted(e)) {
        end(ErrorCode.EIO, "cannot accept the peer's link: " + FileDescriptors.describe(e));
      } else {
        end(ErrorCode.ECONNRESET, MISSING);
      }
      return;
    }
    peerDomain.monitor.check();
    if (peerDomain.isDead()) {
      writer = null;
    }
  }

  private void use(LinkFile file) {
    files.add(file);
    reader = file.reader();
    writer = file.writer();
    maxPayloadBytes = Math.min(MAX_PAYLOAD_BYTES, writer.capacityBytes / 4);
  }

  /**
   * Whether a file from the peer would be its half of a simultaneous connect, and not a new link.
   */
  boolean awaitsPeer() {
    return files.isEmpty() || (files.size() == 1 && !files.getFirst().isAccepted());
  }

  /** Both sides connected: from now on, read what the peer writes to its own file. */
  void merge(LinkFile file) {
    if (files.isEmpty()) {
      // Our attempt failed, but the peer's file serves both directions.
      ending = null;
      closePeerControl();
      accept(file);
    } else {
      files.add(file);
      reader = file.reader();
    }
  }

  @Override
  public Outcome send(
      long[] header,
      int headerWords,
      MemorySegment payload,
      long offset,
      int bytes,
      boolean urgent) {
    RingWriter ring = writer;
    return ring != null && ring.tryWrite(header, headerWords, payload, offset, bytes)
        ? written(ring)
        : refused();
  }

  @Override
  public Outcome send(
      long firstWord,
      long secondWord,
      MemorySegment payload,
      long offset,
      int bytes,
      boolean urgent) {
    RingWriter ring = writer;
    return ring != null && ring.tryWrite(firstWord, secondWord, payload, offset, bytes)
        ? written(ring)
        : refused();
  }

  private Outcome written(RingWriter ring) {
    if (ring.wantsNotification()) {
      notifyPeer(ring);
    }
    framesWanted = 1;
    return Outcome.TRANSMITTED;
  }

  private Outcome refused() {
    if (nic.asleep) {
      askForRoomIfFull();
    }
    return Outcome.REFUSED;
  }

  private void notifyPeer(RingWriter ring) {
    int peerSlot = ring.takeNotification();
    if (peerSlot >= 0 && peerControl != null) {
      peerControl.markReady(peerSlot);
      wakePeer();
    }
  }

  private void wakePeer() {
    if (peerControl != null && peerControl.claimWaking()) {
      peerDomain.ringDoorbell();
    }
  }

  /** Delivers a bounded number of frames, and returns how many. */
  int poll() {
    RingReader ring = reader;
    long marker = ring == null ? 0 : ring.nextMarker();
    if (marker == 0 || ring == null) {
      if (framesWanted != 1) {
        framesWanted = 1;
      }
      if (writer != null && writer.mayClaim()) {
        writer.claimSome();
      }
      return 0;
    }
    return drain(ring, marker);
  }

  private int drain(RingReader ring, long firstMarker) {
    LinkHandler target = requireNonNull(handler);
    // A handler's answer changes the field.
    int wanted = framesWanted;
    int frames = 0;
    for (long marker = firstMarker; marker != 0 && !closed; marker = ring.nextMarker()) {
      if (!ring.deliver(marker, target)) {
        goDown(ErrorCode.EPROTO, "the peer wrote a frame that does not fit its ring");
        return 1;
      }

      if (ring.owesRoom() && ring.publishConsumed()) {
        wakePeer();
      }
      if (++frames == wanted) {
        break;
      }
    }
    framesWanted = FRAMES_PER_POLL;
    return frames;
  }

  /**
   * Called at each tick. Ends the link if its file was deleted before the peer had mapped it. A
   * peer that closes or exits hides the file too, just before it says so; hence the second tick.
   */
  void checkOffer() {
    boolean missed = !files.isEmpty() && files.getFirst().isLost();
    if (missed && offerMissed && !isEnding()) {
      end(
          ErrorCode.ECONNRESET,
          "the peer never got this link or the messages in it: its shared-memory files "
              + DomainFolder.DELETED);
    }
    offerMissed = missed;
  }

  /** Whether {@link #checkEnd} has something to report. */
  boolean isEnding() {
    return !closed
        && (ending != null || peerDomain.isDead() || (reader != null && reader.isWriterClosed()));
  }

  /** Takes the link down, after its last frame, if it is over. Returns the work done. */
  int checkEnd() {
    if (!isEnding()) {
      return 0;
    }
    if (reader != null && reader.isWriterClosed()) {
      end(ErrorCode.ECONNRESET, "the peer has closed its endpoint, or its link to this one");
    }
    end(
        ErrorCode.ECONNRESET,
        peerDomain.monitor.state() == PeerMonitor.State.MISSING
            ? MISSING
            : "the peer's process has ended");
    return finish();
  }

  /** Takes the link down because the peer has started another. */
  void supersede() {
    end(ErrorCode.ECONNRESET, "the peer has closed its link to this endpoint");
    finish();
  }

  private void end(ErrorCode code, String reason) {
    if (ending == null) {
      ending = new FabricException(code, reason);
    }
  }

  private int finish() {
    // Nothing sent from here on could be read, so it must not count as transmitted.
    RingWriter ring = writer;
    writer = null;
    int work = 1;
    // No more than a ringful can be left, unless the peer misbehaves.
    long limit = reader == null ? 0 : reader.position + reader.capacityBytes;
    for (int frames = 1; frames > 0 && reader != null && reader.position < limit; work += frames) {
      frames = poll();
    }
    writer = closed ? null : ring;
    FabricException cause = requireNonNull(ending);
    goDown(cause.code(), requireNonNull(cause.getMessage()));
    return work;
  }

  private void goDown(ErrorCode code, String reason) {
    if (!closed) {
      close();
      requireNonNull(handler).onDown(code, reason);
    }
  }

  boolean hasFrame() {
    return reader != null && reader.nextMarker() != 0;
  }

  long readPosition() {
    return reader == null ? 0 : reader.position;
  }

  /** Asks the peer for a notification after its next frame, or when it closes. */
  void requestNotification() {
    if (reader != null && !reader.isNotificationPending()) {
      reader.requestNotification(slot);
    }
  }

  boolean isNotificationPending() {
    return reader != null && reader.isNotificationPending();
  }

  void askForRoomIfFull() {
    if (writer != null) {
      writer.askForRoomIfFull();
    }
  }

  @Override
  public @Nullable ExposedMemory map(long key) {
    return writer == null || peerDomain.isDead() ? null : peerDomain.map(key);
  }

  @Override
  public Address peerAddress() {
    return peerAddress;
  }

  @Override
  public boolean isReady() {
    return writer != null;
  }

  @Override
  public int maxPayloadBytes() {
    return maxPayloadBytes;
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    if (writer != null) {
      writer.close();
      notifyPeer(writer);
    }
    writer = null;
    reader = null;
    nic.retire(this);
  }

  /** Unmaps a closed link, once no frame of its is being handled. Returns its peer's domain. */
  PeerDomain unmap() {
    files.forEach(LinkFile::close);
    closePeerControl();
    return peerDomain;
  }

  private void closePeerControl() {
    if (peerControl != null) {
      peerControl.close();
      peerControl = null;
    }
  }
}
