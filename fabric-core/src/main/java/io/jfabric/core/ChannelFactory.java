package io.jfabric.core;

import io.jfabric.core.config.Config;
import io.jfabric.core.connect.ConnectionFrame;
import io.jfabric.core.flight.Flight;
import io.jfabric.core.match.MessageSource;
import io.jfabric.core.peer.PeerTable;
import io.jfabric.core.peer.Remote;
import io.jfabric.core.peer.Transmit;
import io.jfabric.core.peer.VirtualChannel;
import io.jfabric.core.spi.Link;
import io.jfabric.core.transmit.Transmitter;
import io.jfabric.core.wire.Failure;
import io.jfabric.core.wire.FrameKind;
import io.jfabric.core.wire.Header;
import java.util.function.Predicate;

/** Makes an endpoint's channels, and joins each to the parts that take its frames and its end. */
final class ChannelFactory implements PeerTable.Connector {
  private final EndpointParts parts;
  private final Header header;
  private final Config config;
  private final Events events;

  /** What an endpoint hears from its channels. */
  interface Events {
    void onConnectionFrame(VirtualChannel channel, ConnectionFrame frame);

    /** The peer or the network has ended a link. */
    void onPeerLost(VirtualChannel channel, Failure cause);
  }

  ChannelFactory(EndpointParts parts, Header header, Config config, Events events) {
    this.parts = parts;
    this.header = header;
    this.config = config;
    this.events = events;
  }

  @Override
  public VirtualChannel connect(Remote remote) {
    FrameDispatcher handler = newHandler(remote);
    open(handler, parts.port.connect(remote.address(), handler), 0);
    return handler.channel();
  }

  @Override
  public FrameDispatcher accept(Remote remote, Link link) {
    return adopt(remote, link, 0);
  }

  /**
   * Takes over a link that a peer has started, and that has taken so many frames of ours already.
   */
  FrameDispatcher adopt(Remote remote, Link link, long framesTaken) {
    FrameDispatcher handler = newHandler(remote);
    open(handler, link, framesTaken);
    return handler;
  }

  private FrameDispatcher newHandler(Remote remote) {
    VirtualChannel channel = new VirtualChannel(remote, parts.port, header, config);
    return new FrameDispatcher(
        channel, new MessageSource(channel, parts.receiveContext), parts, events);
  }

  private void open(FrameDispatcher handler, Link link, long framesTaken) {
    VirtualChannel channel = handler.channel();
    channel.open(link, framesTaken, new Teardown(channel, handler.messages()));
    recordChange(channel, "started");
    if (parts.peers.attach(channel)) {
      handler.messages().onGap();
      channel.sendControl(channel.startHeader(FrameKind.GAP, 0));
    }
  }

  private static void recordChange(VirtualChannel channel, String change) {
    Flight.connection(channel.localAddress(), channel.remote().address(), change);
  }

  /** Fails what is tied to a channel. */
  private final class Teardown implements VirtualChannel.Listener {
    private final VirtualChannel channel;
    private final MessageSource messages;

    Teardown(VirtualChannel channel, MessageSource messages) {
      this.channel = channel;
      this.messages = messages;
    }

    @Override
    public void onRefusing(Failure cause) {
      failTransfers(cause, transmit -> transmit.stage() != Transmit.Stage.TRANSMITTING);
    }

    @Override
    public void onPeerShutDown() {
      messages.dropLastRequests();
    }

    @Override
    public void onEnded(Failure cause) {
      if (channel.messagesSent() > 0 || messages.hasCarriedMessages()) {
        parts.peers.noteInterruption(channel.remote());
      }
      recordChange(channel, "ended: " + cause.reason());
      failTransfers(cause, transmit -> true);
      messages.close(cause);
    }

    @Override
    public void onLost(Failure cause) {
      events.onPeerLost(channel, cause);
    }

    @Override
    public long messagesArrived() {
      return messages.messagesArrived();
    }

    private void failTransfers(Failure cause, Predicate<Transmit> test) {
      Transmitter transmitter = parts.transmitter;
      transmitter.failAll(
          transmit -> transmitter.isFor(transmit, channel) && test.test(transmit), cause);
      parts.streams.failAll(stream -> stream.channel() == channel, cause);
      parts.target.breakOffAnswers(other -> other == channel);
    }
  }
}
