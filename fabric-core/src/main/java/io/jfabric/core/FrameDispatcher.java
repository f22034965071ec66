package io.jfabric.core;

import static java.util.Objects.requireNonNull;

import io.jfabric.ErrorCode;
import io.jfabric.core.connect.ConnectionFrame;
import io.jfabric.core.match.MessageSource;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.spi.BulkPiece;
import io.jfabric.core.spi.Link;
import io.jfabric.core.spi.LinkHandler;
import io.jfabric.core.wire.Failure;
import io.jfabric.core.wire.Header;
import io.jfabric.core.wire.MalformedFrameException;
import io.jfabric.log.Loggers;
import java.lang.foreign.MemorySegment;
import org.slf4j.Logger;

/** The core's end of one link: it checks each frame and hands it to the part that it is for. */
final class FrameDispatcher implements LinkHandler {
  private static final Logger LOG = Loggers.of(FrameDispatcher.class);

  private final VirtualChannel channel;
  private final MessageSource messages;
  private final EndpointParts parts;
  private final ChannelFactory.Events events;

  FrameDispatcher(
      VirtualChannel channel,
      MessageSource messages,
      EndpointParts parts,
      ChannelFactory.Events events) {
    this.channel = channel;
    this.messages = messages;
    this.parts = parts;
    this.events = events;
  }

  VirtualChannel channel() {
    return channel;
  }

  MessageSource messages() {
    return messages;
  }

  @Override
  public void onFrame(
      long firstWord, long secondWord, MemorySegment payload, long offset, int bytes) {
    if (!Header.isEager(firstWord) || channel.failure() != null) {
      long[] shortHeader = parts.shortHeader;
      shortHeader[0] = firstWord;
      shortHeader[1] = secondWord;
      onFrame(shortHeader, 2, payload, offset, bytes);
      return;
    }
    channel.noteTraffic();
    try {
      messages.onEager(
          Header.flagsOf(firstWord),
          secondWord,
          Header.shortDataOf(firstWord),
          0,
          payload,
          offset,
          bytes);
    } catch (MalformedFrameException e) {
      refuse(e);
    }
  }

  @Override
  public void onFrame(
      long[] header, int headerWords, MemorySegment payload, long offset, int bytes) {
    if (channel.failure() != null) {
      return;
    }
    channel.noteTraffic();
    try {
      dispatch(header, headerWords, payload, offset, bytes);
    } catch (MalformedFrameException e) {
      refuse(e);
    }
  }

  private void dispatch(long[] header, int words, MemorySegment payload, long offset, int bytes) {
    int flags = Header.flagsOf(header[0]);
    switch (Header.kindOf(header, words)) {
      case EAGER ->
          messages.onEager(
              flags,
              header[1],
              words > 2 ? header[2] : Header.shortDataOf(header[0]),
              words > 3 ? header[3] : 0,
              payload,
              offset,
              bytes);
      case REQUEST_TO_SEND -> messages.onRequestToSend(header, words);
      case CLEAR_TO_SEND ->
          parts.sender.onClearToSend(
              channel, header[1], header[2], header[3], words > 4 ? header[4] : 0);
      case DATA -> parts.streams.onData(channel, header[1], payload, offset, bytes);
      case BROKEN -> parts.streams.onBroken(channel, header[1], Header.statusOf(header));
      case DONE -> parts.transmitter.onDone(channel, header, payload, offset, bytes);
      case RETRACT -> messages.onRetract(header[1]);
      case CREDIT_REQUEST -> messages.onCreditRequest(header[1]);
      case CREDIT -> channel.credits().onEagerGrant(header[1], (flags & Header.EXHAUSTED) != 0);
      case RENDEZVOUS_CREDIT -> channel.credits().onRendezvousGrant(header[1]);
      case GAP -> messages.onGap();
      case UNEXPECTED -> parts.sender.onUnexpected(channel, header[1]);
      case MATCH_QUERY -> messages.onMatchQuery(header[1], header[2]);
      case WRITE -> parts.target.onWrite(channel, header, payload, offset, bytes);
      case READ -> parts.target.onRead(channel, header);
      case ATOMIC -> parts.target.onAtomic(channel, header, payload, offset, bytes);
      case NOTICE -> parts.target.onNotice(channel, header);
      case CONNECTION ->
          events.onConnectionFrame(channel, ConnectionFrame.read(header, payload, offset, bytes));
    }
  }

  @Override
  public void onBulk(long transferId, BulkPiece piece) {
    channel.noteTraffic();
    try {
      parts.streams.onPiece(channel, transferId, piece);
    } catch (MalformedFrameException e) {
      refuse(e);
    }
  }

  @Override
  public void onCarrierChosen(Link carrier) {
    channel.onCarrierChosen(carrier);
  }

  @Override
  public void onTransmitted(long count) {
    channel.onTransmitted(count);
  }

  @Override
  public boolean awaitsTransmitted() {
    return channel.awaitsTransmitted();
  }

  @Override
  public void onDown(ErrorCode code, String reason) {
    channel.onDown(new Failure(code, reason));
  }

  private void refuse(MalformedFrameException malformed) {
    String reason = requireNonNull(malformed.getMessage());
    LOG.warn("{} drops its link to {}: {}", parts.owner, channel.remote().address(), reason);
    channel.drop(new Failure(ErrorCode.EPROTO, reason));
  }
}
