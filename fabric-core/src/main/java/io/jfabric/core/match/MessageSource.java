package io.jfabric.core.match;

import io.jfabric.core.collect.Chain;
import io.jfabric.core.domain.Owner;
import io.jfabric.core.flow.CreditAccount;
import io.jfabric.core.flow.RendezvousAccount;
import io.jfabric.core.peer.Remote;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.wire.Failure;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.Status;
import io.jfabric.log.Loggers;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.slf4j.Logger;

/** The receiving side of one link: it checks and numbers the messages, and lists the unexpected. */
public final class MessageSource {
  private static final Logger LOG = Loggers.of(MessageSource.class);

  private final VirtualChannel channel;
  private final Remote remote;
  private final ReceiveContext context;
  private final Owner owner;
  private final ReceiveQueue queue;
  private final ReceiveReports reports;
  private final CreditAccount eagerCredit;
  private final RendezvousAccount rendezvousCredit;
  private final Chain<UnexpectedMessage> unexpected = new Chain<>();
  private final Chain.Node<MessageSource> withMessages = new Chain.Node<>(this);
  private long messagesArrived;

  /** Whether the next message is the first since an earlier link may have lost some. */
  private boolean gapPending;

  /**
   * The fenced transmit that waits until the messages before a sequence number are matched, or 0.
   */
  private long matchQueryId;

  private long matchQuerySequence;

  public MessageSource(VirtualChannel channel, ReceiveContext context) {
    this.channel = channel;
    this.context = context;
    remote = channel.remote();
    owner = context.owner;
    queue = context.queue;
    reports = context.reports;
    eagerCredit = new CreditAccount(channel);
    rendezvousCredit = new RendezvousAccount(channel);
  }

  VirtualChannel channel() {
    return channel;
  }

  Remote remote() {
    return remote;
  }

  Owner owner() {
    return owner;
  }

  ReceiveReports reports() {
    return reports;
  }

  RendezvousReceives rendezvous() {
    return context.rendezvous;
  }

  public void onEager(
      int flags, long tag, long data, long sendId, MemorySegment payload, long offset, int bytes) {
    if ((flags & Header.DATAGRAM) == 0) {
      eagerCredit.spent(bytes);
    }
    Envelope message = open(flags, tag, data, bytes);
    message.rendezvous = false;
    if (!owner.isClosed()) {
      queue.onMessage(message, payload, offset);
    }
    if ((flags & Header.WANTS_DONE) != 0) {
      channel.sendDone(sendId, owner.isClosed() ? Status.ENDPOINT_CLOSED : Status.OK, 0);
    }
    if (eagerCredit.isLow()) {
      context.eagerCredit.topUp(eagerCredit);
    }
  }

  public void onRequestToSend(long[] header, int headerWords) {
    long lengthBytes = Header.bounded(header[4], Long.MAX_VALUE, "a message's length");
    int flags = Header.flagsOf(header[0]);
    Envelope message = open(flags & ~Header.EARLY, header[1], header[2], lengthBytes);
    message.rendezvous = true;
    message.sendId = header[3];
    message.pullKey = header[5];
    message.regionOffset = -1;
    message.earlyBytes = 0;
    if (headerWords > 6 && (flags & Header.EARLY) != 0) {
      message.earlyBytes = Header.bounded(header[6], lengthBytes, "a message's early bytes");
      channel.setArrivingEarlyId(0);
    } else if (headerWords > 6) {
      message.regionOffset = Header.bounded(header[6], Long.MAX_VALUE, "a message's offset");
    }
    rendezvousCredit.spent();
    if (owner.isClosed()) {
      message.decline(Status.ENDPOINT_CLOSED);
    } else {
      queue.onMessage(message, MemorySegment.NULL, 0);
    }
    if (rendezvousCredit.isLow()) {
      context.rendezvousCredit.topUp(rendezvousCredit);
    }
  }

  private Envelope open(int flags, long tag, long data, long lengthBytes) {
    Envelope message = context.envelopeFrom(this);
    message.flags = gapPending ? flags | takeGap() : flags;
    message.tag = (flags & Header.TAGGED) == 0 ? 0 : tag;
    message.data = data;
    message.lengthBytes = lengthBytes;
    message.sequence = messagesArrived++;
    return message;
  }

  private int takeGap() {
    gapPending = false;
    if (context.logsGaps) {
      LOG.warn(
          "{} has a new link from {}, and messages sent over the previous one may be missing; see Completion.followsGap()",
          owner,
          remote.address());
    }
    return Envelope.FOLLOWS_GAP;
  }

  /** An earlier link to this peer may have lost messages. */
  public void onGap() {
    gapPending = true;
  }

  public void onCreditRequest(long costBytes) {
    context.eagerCredit.onRequest(eagerCredit, costBytes);
  }

  public void onRetract(long sendId) {
    for (Chain.Node<UnexpectedMessage> node = unexpected.firstNode();
        node != null;
        node = node.next()) {
      UnexpectedMessage message = node.item();
      if (message.rendezvous && message.sendId == sendId && !message.isClaimed()) {
        queue.drop(message);
        channel.sendDone(sendId, Status.CANCELLED, 0);
        return;
      }
    }
  }

  public void onMatchQuery(long transmitId, long sequence) {
    matchQueryId = transmitId;
    matchQuerySequence = sequence;
    answerMatchQuery();
  }

  /** Tells a fenced transmit once none of the messages before it is unmatched. */
  private void answerMatchQuery() {
    UnexpectedMessage oldest = unexpected.first();
    if (matchQueryId != 0
        && (owner.isClosed() || oldest == null || oldest.sequence >= matchQuerySequence)) {
      channel.sendDone(matchQueryId, owner.isClosed() ? Status.ENDPOINT_CLOSED : Status.OK, 0);
      matchQueryId = 0;
    }
  }

  void stored(UnexpectedMessage message) {
    if (unexpected.isEmpty()) {
      context.sourcesWithMessages.addLast(withMessages);
    }
    unexpected.addLast(message.ofSource);
    context.unexpectedCount++;
    remote.countUnexpected(1);
    if (!message.rendezvous) {
      context.eagerCredit.stored((int) message.lengthBytes);
      return;
    }
    context.rendezvousCredit.stored(rendezvousCredit);
    if (message.has(Header.WANTS_DONE)) {
      channel.sendControl(channel.startHeader(FrameKind.UNEXPECTED, 0).word(message.sendId));
    }
  }

  void freed(UnexpectedMessage message) {
    message.ofSource.unlink();
    if (unexpected.isEmpty()) {
      withMessages.unlink();
    }
    context.unexpectedCount--;
    if (message.rendezvous) {
      context.rendezvousCredit.freed(rendezvousCredit);
    } else {
      context.eagerCredit.freed((int) message.lengthBytes);
    }
    remote.countUnexpected(-1);
    answerMatchQuery();
  }

  List<UnexpectedMessage> unexpected() {
    return unexpected.toList();
  }

  void dropUnexpected() {
    for (UnexpectedMessage message : unexpected()) {
      message.decline(Status.ENDPOINT_CLOSED);
      queue.drop(message);
    }
  }

  public long messagesArrived() {
    return messagesArrived;
  }

  /** Whether a later link could show the application a gap after this one. */
  public boolean hasCarriedMessages() {
    return messagesArrived > 0 || gapPending;
  }

  /**
   * Forgets the rendezvous requests that no eager message follows. The others stay and fail the
   * receives that match them, which would otherwise take a later message as if nothing were
   * missing.
   */
  public void dropLastRequests() {
    boolean taggedFollows = false;
    boolean untaggedFollows = false;
    for (UnexpectedMessage message : unexpected().reversed()) {
      if (message.isClaimed()) {
        continue;
      }
      if (!message.rendezvous) {
        taggedFollows |= message.isTagged();
        untaggedFollows |= !message.isTagged();
      } else if (!(message.isTagged() ? taggedFollows : untaggedFollows)) {
        queue.drop(message);
      }
    }
  }

  /** The link is gone. Messages that have arrived whole stay. */
  public void close(Failure cause) {
    context.rendezvousCredit.close(rendezvousCredit);
    dropLastRequests();
    queue.failPosted(remote, cause);
    context.eagerCredit.close(eagerCredit);
  }
}
