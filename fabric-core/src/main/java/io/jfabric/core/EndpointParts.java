package io.jfabric.core;

import io.jfabric.CompletionLevel;
import io.jfabric.Counted;
import io.jfabric.core.completion.CoreCounter;
import io.jfabric.core.completion.WaitableObject;
import io.jfabric.core.config.Config;
import io.jfabric.core.domain.DomainObject;
import io.jfabric.core.domain.Owner;
import io.jfabric.core.match.ReceiveContext;
import io.jfabric.core.match.ReceiveQueue;
import io.jfabric.core.match.ReceiveReports;
import io.jfabric.core.match.RendezvousReceives;
import io.jfabric.core.observe.Observer;
import io.jfabric.core.peer.PeerTable;
import io.jfabric.core.peer.Port;
import io.jfabric.core.progress.CoreProgressSet;
import io.jfabric.core.rma.AccessInitiator;
import io.jfabric.core.rma.AccessTarget;
import io.jfabric.core.rma.TargetReports;
import io.jfabric.core.send.MessageSender;
import io.jfabric.core.stream.InboundStreams;
import io.jfabric.core.stream.Offloads;
import io.jfabric.core.transmit.TransmitReports;
import io.jfabric.core.transmit.Transmitter;
import io.jfabric.core.transmit.TriggeringCounters;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds the parts of one endpoint from its bindings. Only this package sees them all. */
final class EndpointParts {
  final Owner owner = new Owner();

  /** The two words of the arriving frame, for the code that takes a header as an array. */
  final long[] shortHeader = new long[2];

  /** Null unless the application has named one. */
  final @Nullable CompletionLevel level;

  /** The progress sets of what the endpoint is bound to. */
  final List<CoreProgressSet> progressSets = new ArrayList<>(1);

  final boolean sharesReceives;
  final PeerTable peers;
  final Port port;
  final TransmitReports transmitReports;
  final ReceiveReports receiveReports;
  final TriggeringCounters triggers;
  final Transmitter transmitter;
  final MessageSender sender;
  final InboundStreams streams = new InboundStreams();
  final AccessInitiator initiator;
  final AccessTarget target;
  final ReceiveQueue receives;
  final ReceiveContext receiveContext;

  /** The port is a listener's, to be shared, or null for one of the endpoint's own. */
  EndpointParts(DomainParts domain, EndpointBuilder bindings, @Nullable Port sharedPort) {
    Config config = domain.config;
    Observer observer = domain.observer;
    Map<Counted, CoreCounter> counters = bindings.counters;
    level = bindings.level;
    peers = new PeerTable(bindings.vector, bindings.reconnects || bindings.vector == null);
    port =
        sharedPort != null
            ? sharedPort.retain()
            : domain.ports.open(peers::accept, bindings.vector != null);

    transmitReports =
        new TransmitReports(
            owner, bindings.transmitQueue, bindings.selectiveTransmit, counters, observer);
    triggers = new TriggeringCounters(port, domain.engine);
    transmitter =
        new Transmitter(
            owner,
            peers,
            transmitReports,
            triggers,
            domain.roomWaiters,
            observer,
            domain.steering,
            config.datagrams);
    sender =
        new MessageSender(
            peers,
            transmitter,
            transmitReports,
            domain.blocks,
            domain.regions,
            config,
            domain.policy,
            observer != null);

    Offloads offloads = new Offloads(domain.sleep);
    initiator = new AccessInitiator(transmitter, streams, offloads, domain.blocks);
    target =
        new AccessTarget(
            domain.regions,
            new TargetReports(owner, bindings.receiveQueue, counters, config),
            streams,
            domain.blocks);

    receiveReports =
        new ReceiveReports(
            owner,
            bindings.receiveQueue,
            bindings.selectiveReceive,
            counters.get(Counted.RECEIVE),
            config,
            observer);
    CoreSharedReceiveQueue shared = bindings.sharedReceives;
    sharesReceives = shared != null;
    receives =
        shared != null
            ? shared.receives()
            : new ReceiveQueue(
                owner,
                receiveReports,
                config,
                domain.blocks,
                domain.roomWaiters,
                observer,
                domain.policy,
                bindings.minMultiReceiveBytes);
    receiveContext =
        new ReceiveContext(
            owner,
            receives,
            receiveReports,
            new RendezvousReceives(streams, offloads),
            config,
            bindings.events == null);

    for (DomainObject bound : bindings.bound()) {
      if (bound instanceof WaitableObject waitable) {
        progressSets.add(waitable.progressSet());
      }
    }
    if (shared != null) {
      progressSets.add(shared.progressSet());
    }
  }
}
